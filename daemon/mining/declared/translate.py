"""Chinese and Japanese directives, put into the English that the grammar reads.

Words that are not known stay as they are, and so keep the directive from compiling.
"""

import re

from daemon.mining.declared import european, lazy
from daemon.mining.declared.terms import TERM

_CJK = lazy.compile(r"[\u3040-\u30ff\u4e00-\u9fff]")
_THINGS = (
    rf"({TERM}(?: ?(?:或者?|和|、|/|や|と|または) ?{TERM})*)(?: ?(?:命令|文件|目录下的文件|目录|ファイル|コマンド))?"
)
_NOT = (
    r"(?:请|請|千万|绝对|永远|以后)*(?:不要|别|別|禁止|不得|不能|不许|不准|严禁|勿|避免|不(?=使?用))"
    r"(?:再|直接|手动|手動)*"
)
_NAI = r"(?:ないで(?:ください|下さい)?|ないこと|ない|てはいけ(?:ない|ません)|てはならない|ません|禁止(?:です)?)"
_PLEASE = r"(?:して(?:ください|下さい)?|すること|する|します|って(?:ください|下さい)?|うこと|う|います)?"
_ACTS = {
    "use": ("使用|用", "使わ|使っ|使用し?|利用し?"),
    "run": ("运行|执行|執行|跑", "実行し?"),
    "edit": ("修改|编辑|編輯|改动|改|动", "編集し?|変更し?|触ら"),
    "commit": ("提交", "コミットし?"),
    "delete": ("删除", "削除し?"),
}
_REWRITES = [
    (r"(?:提交|コミット)(?:代码)?(?:之?前|する前|の前)(?:には?)?,? ?", "before commit, "),
    (r"(?:推送|プッシュ)(?:代码)?(?:之?前|する前|の前)(?:には?)?,? ?", "before push, "),
    (rf"(?:修改|更改) ?{_THINGS} ?之?后,? ?|{_THINGS} ?を(?:変更|編集)した(?:ら|後は?),? ?", r"after changing \1\2, "),
    (rf"{_NOT}(?:推送|push) ?到? ?(main|master|{TERM}) ?(?:分支)?", r"; never push to \1;"),
    (rf"{_NOT}在 ?{_THINGS} ?[中里下] ?(?:使用|用) ?{_THINGS}", r"; never use \2 in \1;"),
    (rf"{_THINGS} ?(?:ではなく|じゃなくて?),? ?{_THINGS} ?を?(?:使用?|実行){_PLEASE}", r"use \2, not \1"),
    (rf"{_THINGS} ?の代わりに,? ?{_THINGS} ?を?(?:使用?|実行){_PLEASE}", r"use \2, not \1"),
    (rf"(?:请|請)?使?用 ?{_THINGS},? ?(?:而不是|而非|不是|代替|替代) ?{_THINGS}", r"use \1, not \2"),
    *((rf"(?:^|(?<=[,; ])){_NOT}(?:{zh}) ?{_THINGS}", rf"never {act} \1") for act, (zh, _) in _ACTS.items()),
    *(
        (rf"{_THINGS} ?[をはの]?(?:直接|手動で|絶対に?)*(?:{ja})は?{_NAI}", rf"never {act} \1")
        for act, (_, ja) in _ACTS.items()
    ),
    (rf"(?:^|(?<=[,; ])){_NOT} ?{_THINGS}|{_THINGS} ?は?禁止(?:です)?", r"never \1\2"),
    (
        rf"(?:请|必须|务必|一定要|需要|要|先|都)*(?:运行|执行|跑) ?{_THINGS}"
        rf"|(?:必ず)? ?{_THINGS} ?を(?:必ず)?実行{_PLEASE}",
        r"run \1\2",
    ),
    (rf"(?:请|改|要|统一|一律)*使?用 ?{_THINGS}|(?:代わりに)? ?{_THINGS} ?を使用?{_PLEASE}", r"use \1\2"),
    (r"(?<=\d) ?(?:或者?|和|、|や|と|または) ?(?=§)", " or "),
]
_PUNCTUATION = str.maketrans({"，": ", ", "；": "; ", "：": ": ", "（": " (", "）": ")", "。": ".", "！": "."})


def to_english(masked: str) -> str:
    if not _CJK.search(masked):
        return european.to_english(masked)
    text = re.sub(r"(?<!\d)、|、(?! ?§)", ", ", masked.translate(_PUNCTUATION))
    for pattern, english in _REWRITES:
        text = re.sub(pattern, english, text)
    return " ".join(text.split()).strip("; ")
