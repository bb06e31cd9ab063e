"""The report as data: what each rule would have caught, what that cost, and whether to propose it."""
