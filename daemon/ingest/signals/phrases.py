"""Kinds of phrase. A kind has one weight, so what is learned in one language carries over to the others.

Each line is a pattern over whole tokens: lower case, without apostrophes, and with "." at the start of a sentence.
They match bytes, so only ASCII may stand in brackets or before a "?".
"""

PERSON = {
    "no": r"""
        \. (?:(?:oh|ah|hmm|ok|well) (?:, )?)?(?:no+|nope|nah|nein|nee|non|não|nej|нет) (?:[,.!]|i|we|the|that|thats|it)
        \. (?:不 [,.!]|不是|不对|不行|不對|いや|いいえ|違う|違います|ちがう|そうじゃな|そうではな|ダメ|だめ)""",
    "halt": r"""
        \. (?:wait|stop|hold on|hang on|whoa|halt|stopp|warte|attends|arrête|espera|aspetta|wacht|стоп|подожди)|等等
        等一下|停下|\. 停|待って|やめて|止めて|ストップ""",
    "doubt": r"\. (?:h+m+|u+m+|u+h+|erm*|er+|huh|ugh|oh|well|sorry|actually|eh|ähm|euh|хм|嗯|咦|あれ|うーん)",
    "but": r"\. (?:(?:ok|okay|yes|yeah|hmm) (?:, )?)?(?:but|aber|mais|pero|mas|ma|maar|но|但是|可是|不过|でも)",
    "contrast": r"but|though|however|although|aber|mais|pero|但|不过|けど|のに",
    "forbid": r"""
        (?:[.,]|please|and|but|just) (?:dont|do not|never|avoid|stop \S+ing|no more|no need)|lets not
        (?:can|could) we not|nicht (?:\S+ )?(?:verwenden|benutzen|ändern)
        (?:verwende|benutze|nutze|mach|ändere|bitte) (?:\S+ )?(?:nicht|kein\S*)
        (?:nutilise|ne \S+) (?:pas|plus|jamais)|no (?:uses|hagas|toques|cambies|pongas)|não (?:use|faça|mexa)
        non (?:usare|fare|toccare)|gebruik geen|nie używaj|не (?:надо|нужно|используй|трогай|делай)|不要|别用|别再
        别改|别动|不用|不许|禁止|ないで|使うな|するな|不要です""",
    "instead": r"""
        instead|rather|, not|not (?:a|the|just)|statt|anstatt|sondern|plutôt|au lieu|en vez|en lugar|em vez|ao invés
        invece|in plaats|zamiast|вместо|а не|而不是|改用|改成|换成|ではなく|じゃなく|代わりに""",
    "undo": r"""
        revert|undo|roll ?back|(?:put|change|bring|switch|move|go|add) (?:\S+ ){0,2}back|restore|rückgängig|annule
        deshaz|revierte|desfaz|annulla|cofnij|откати|верни|撤销|回滚|还原|改回|恢复|戻して|取り消""",
    "remove": r"remove|drop|delete|get rid|take (?:\S+ )?out|entferne|supprime|enlève|quita|убери|删掉|去掉|消して",
    "wrong": r"""
        wrong|incorrect|(?:not|isnt) (?:\S+ )?(?:right|correct|true|what|good|ideal)|mistake|makes no sense|nonsense
        (?:doesnt|does not|dont) (?:look|seem|sound|feel|make|match)|misunderst\S+|falsch|stimmt nicht|faux|pas ça
        pas ce que|incorrecto|está mal|no es (?:lo|eso)|errado|sbagliato|verkeerd|źle|неправильно|неверно|не то|不对
        错了|搞错|有误|不是我|違う|違いま|間違|おかしい""",
    "odd": r"""
        weird|strange|odd|confus\S+|ugly|messy?|hacky?|overkill|redundant|unnecessar\S+|misleading|awkward
        duplicat\S+|too (?:\S+)|dont (?:like|love|think|want|need|understand|get)|not (?:sure|a fan|convinced|happy)
        worse|komisch|zu (?:viel|lang|kompliziert)|bizarre|trop|demasiado|слишком|奇怪|太|多余|没必要|すぎ|変です
        不自然""",
    "still": r"""
        still|again|anymore|same (?:error|issue|problem|thing)|keeps?|immer noch|wieder|toujours pas|encore|sigue
        todavía|otra vez|ainda|continua|ancora|nog steeds|nadal|znowu|опять|снова|(?:всё|все) (?:ещё|еще)|还是|仍然
        依然|又|まだ|また""",
    "broken": r"""
        (?:doesnt|does not|didnt|did not|not|isnt|dont|wont|no longer) (?:\S+ )?(?:work|show|load|compil|build|pass)\S*
        (?:doesnt|didnt|not|isnt|dont) appear\S*
        broken?|breaks|fail(?:s|ed|ing|ures?)|crash\S*|hangs|stuck|regress\S+|(?:dont|cant|not) see\S*
        nothing happens|funktioniert (?:\S+ ){0,2}nicht|geht nicht|kaputt|schlägt
        (?:marche|fonctionne) (?:\S+ )?(?:pas|plus)|cassé|échoue\S*|(?:no|não|non) (?:funciona|funziona|compila)
        fall(?:a|an|ando)|quebr\S+|werkt niet|nie działa|не работает|слома\S+|报错|失败|不行|不工作|没生效|不生效
        没有效果|坏了|崩|挂了|動かな|動きません|失敗|壊れ|落ち|されない|されません|直ってな""",
    "fault": r"errors?|bugs?|issues?|problems?|missing|fehler|erreur|erro|errore|ошибка|错误|问题|エラー|バグ",
    "blame": r"""
        you (?:\S+ )?(?:forgot|missed|didnt|did not|havent|broke|removed|deleted)
        you (?:\S+ )?(?:changed|added|said|wrote|keep|ignored|left)
        you (?:should|shouldnt|were|are not|cant|need to|have to)|youre (?:not|still|\S+ing)|youve|what are you
        du hast|hast du|tu as|tu nas|olvidaste|no has|você (?:não|esqueceu)|ты (?:не|забыл)|你没|你忘|你把|你又|漏了
        忘れて|勝手に""",
    "told": r"""
        i (?:\S+ )?(?:said|told|asked|meant|mean|thought|expected|wanted)|my point|supposed to
        i was (?:thinking|expecting)|gesagt|ich meinte|jai (?:dit|demandé)|tai dit|dije|pedí|eu disse|pedi|ho detto
        я (?:же|просил|сказал)|我说|说过|我的意思|我要的|言った|言いました|頼んで|という意味""",
    "why": r"""
        why|how come|warum|wieso|pourquoi|por qué|por que|perché|waarom|dlaczego|почему|зачем|为什么|为啥|なぜ
        なんで|どうして""",
    "challenge": r"""
        (?:isnt|arent|shouldnt|dont|doesnt|didnt|cant|wouldnt|wont|couldnt|wasnt) (?:we|it|that|this|the|you|there|they)
        are (?:you|we) sure|(?:do|did) we (?:really|even|still|actually|need)|did you|have you|right \?|no \?|really
        (?:can|could|should|do|is|are) (?:we|it|this|that) (?:not|just)|bist du sicher|tu es sûr|seguro|确定
        不是应该|难道|本当に|はず""",
    "should": r"should|shouldnt|needs? to|must|sollte\S*|devrait|debería|deveria|должен|应该|べき",
    "negation": r"not|no|dont|doesnt|didnt|isnt|cant|wont|arent|wasnt|nothing|nicht|pas|não|niet|не|不|没|ない|ません",
    "cross": r"wtf|ffs|damn|fuck\S*|shit|stupid|seriously|come on|[?!] \. [?!]|🤔|😬|😕|😞|😭|😡|🤦|🙄|😅",
    "content": r"""
        \. (?:yes|yep|yeah|yup|sure|great|perfect|nice|cool|awesome)
        \. (?:thanks|thank you|lgtm|looks good|sounds good|go ahead)
        \. (?:ja|oui|sí|sim|да|danke|merci|gracias|obrigado|grazie|super)
        \. (?:好|可以|谢谢|很好|はい|ありがと|いいね|了解)""",
    "polite no": r"""
        no (?:worries|problem|rush)|nevermind|(?:dont|do not) (?:worry|hesitate|forget)|why not [.,!]|not bad
        kein problem|pas de (?:souci|problème)|no (?:hay problema|te preocupes|pasa nada)|sem problemas?|没问题
        没关系|没事|不错|不用担心|不要紧|問題な|問題ありません|大丈夫|気にしないで""",
    "chore": r"commit|push|pr|merge|continue|proceed|review|next|weiter|continúa|继续|提交|続け|コミット",
    "asks": r"""
        \. (?:what|whats|how|where|which|when|explain|is there|was ist|wie|comment|cómo|qué)|是什么|怎么用|如何|何
        教えて""",
    "lasting": r"""
        from (?:now|here) on\S*|going forward|moving forward|in (?:the )?future|for (?:the )?future|next time
        henceforth|as a (?:\S+ )?rule|rule of thumb|future (?:reference|work|sessions?)|habit|ever again
        (?:not|never|dont) (?:\S+ ){1,5}(?:again|ever)|dont ever|ab (?:jetzt|sofort)|in zukunft|(?:zu)?künftig
        désormais|dorénavant|à lavenir|à partir de maintenant|de ahora en adelante|a partir de (?:ahora|agora)
        daqui (?:pra|para) frente|dora in poi|voortaan|vanaf nu|od teraz|впредь|отныне|в будущем|以后|以後|今后
        从现在|下次|今後|これからは|次回から|次から""",
    "always": r"""
        (?:[.,]|please|and|but|so|we|you|should|must|to|lets) (?:always|never)|(?:\. |bitte )(?:immer|nie|niemals)
        (?:verwende|benutze|nutze|schreibe?|führe|committe|pushe) (?:\S+ ){0,3}(?:immer|nie|niemals)
        (?:utilise|lance|faut|écris) toujours|jamais|siempre|nunca|sempre|altijd|nooit|zawsze|nigdy|всегда|никогда
        总是要|始终|永远|一律|务必|一定要|都要|都用|千万|必ず|常に|絶対に|決して""",
    "each time": r"""
        (?:every|each|any) time|whenever|wherever|everywhere|anywhere|(?:where|when|if) possible|at all times
        across the|throughout|in general|generally
        (?:before|after) (?:you |every |each |any )?(?:commit|push|open|merg|chang|edit)\S*
        (?:for|in|on) (?:all|every|any)|when (?:you|writing|adding|creating|making)|jedes mal|chaque fois|cada vez
        每次|所有|统一|毎回|ときは|時は|際は|統一""",
    "remember": r"""
        (?:[.,]|please|and|you|to|also) (?:remember|memori[sz]e)|keep in mind|(?:note|remember) (?:this|that down)
        make a note|(?:to|in|into|update) (?:the |your |our )?(?:claudemd|agentsmd|memory|cursorrules)
        (?:dont|do not) forget|merk dir|denk daran|retiens|souviens|recuerda|lembre|ricorda|onthoud|pamiętaj|запомни
        记住|记得|覚えて|忘れずに|忘れないで""",
    "custom": r"""
        conventions?|polic(?:y|ies)|guidelines?|guidance|principle|directive
        (?:our|house|coding|the) (?:style|standards?|rules?)|best practice|idiomatic|standardi[sz]\S+|consistent\S*
        spelling|(?:in|for) this (?:repo|project|codebase|team)|use our
        we (?:only )?(?:use|prefer|dont use|dont do|dont commit|do not use|keep|write|follow|avoid)|konvention
        convención|wir (?:verwenden|nutzen|benutzen)|on utilise|usamos|мы используем|规范|约定|我们用|本项目
        这个项目|規約|ルール|方針|このプロジェクト""",
    "norm": r"""
        (?:we|you) (?:should|must|shall) (?:not|only|be using|use|avoid)|(?:we|you) (?:shouldnt|mustnt)
        must(?: not)?|(?:should not|shouldnt) (?:\S+ )?be \S+ed|should only|(?:not|never) (?:allowed|acceptable|ok)
        should (?:all|go|live|stay)|belongs? (?:in|to)|(?:i|we) (?:dont|do not|never) (?:want|like)|unless i
        without (?:asking|my)|ask (?:me )?(?:first|before)|better not|only (?:use|ever|run|commit|push)
        \. (?:avoid|stop \S+ing|no more)|darf (?:\S+ )?nicht|muss|ne doit|il faut|no (?:debes|debemos)|нельзя|必须
        不应该|不准|禁止|ないこと|すること|べき|ようにして""",
    "prefer": r"""
        prefer\S*|id rather|favou?r|stick (?:to|with)|lieber|bevorzug\S+|préfère|prefiero|prefiro|优先|尽量|優先
        なるべく""",
    "craft": r"""
        commits|commit messages?|branch(?:es)?|prs|tests|comments|docs|naming|names|changelog|lint\S*|formatt\S+
        types|logging|dependenc\S+|imports|migrations|secrets|hard ?cod\S+|mock\S*|emojis?|codebase|测试|注释|命名
        テスト|コメント""",
    "reason": r"because|since|otherwise|so that|thats (?:why|how|what)|unless|weil|parce que|porque|因为|否则|ので",
    "ensure": r"make sure|ensure|be sure|stelle sicher|assure toi|asegúrate|确保",
    "just now": r"""
        for now|this time|right now|yet|for the moment|this one|erstmal|pour linstant|por ahora|暂时|这次|先|今回
        とりあえず""",
}

AGENT = {
    "concedes": r"""
        (?:youre|you are|you were) (?:\S+ )?(?:right|correct)
        (?:good|great|nice|excellent|fair) (?:catch|point|call|eye|spot)
        \. (?:fair|agreed|right|correct|true|indeed)|du hast recht|stimmt|(?:tu as|vous avez) raison|tienes razón
        tem razão|hai ragione|je hebt gelijk|masz rację|ты прав|вы правы|说得对|说的对|你是对的|确实|おっしゃる
        ご指摘|その通り|確かに""",
    "apologises": r"""
        sorry|apolog\S+|my (?:mistake|bad|fault|error|miss)|oops|i (?:should|shouldnt) have|i was (?:wrong|\S+ing)
        i (?:\S+ )?(?:missed|forgot|mis\S+|overlooked|assumed|broke|introduced|didnt|incorrectly|accidentally|over\S+ed)
        entschuldig\S+|mein fehler|désolé|pardon|perdón|lo siento|desculp\S+|scusa|извин\S+|抱歉|对不起|我的错
        すみません|申し訳|失礼""",
    "sees": r"""
        \. (?:ah+|oh|hmm|i see|now i|got it|understood|makes sense|that makes)
        \. (?:verstanden|compris|entendido|明白|なるほど)""",
    "diagnoses": r"""
        the (?:\S+ )?(?:issue|problem|bug|cause)|thats (?:a|the|because)|real bug|investigate|原因|问题 (?:在|是)""",
    "redoes": r"""
        revert\S*|undo|restor\S+|instead|simplif\S+|remov\S+|let me fix|ill fix|fixed|fixing|撤销|改回|戻し|修正""",
    "promises": r"noted|going forward|from now on|in (?:the )?future|ill remember|memory|next time|以后|记住|今後",
    "claims": r"""
        done|fixed|pass(?:es|ing|ed)?|should (?:now|work)|now \S+s|complete\S*|ready|implemented|successfully|fertig
        terminé|listo|完成|已修复|已经|完了|修正しました""",
    "offers": r"want me|would you like|should i|shall i|which|do you want|let me know|要不要|需要我|ましょうか|ますか",
}
