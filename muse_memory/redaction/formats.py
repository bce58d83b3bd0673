"""What credentials look like: the data for `redaction`.

A cue is text that a match must hold, and several are parted by spaces. The group `value`, or else
the whole match, is the secret. Whatever can fail after a repeat has a bound, to keep time linear.
"""

from __future__ import annotations

_ALNUM, _HEX, _URLSAFE = "[A-Za-z0-9]", "[0-9a-f]", "[A-Za-z0-9_-]"
_DOTTED = _URLSAFE + r"{20,}(?:\." + _URLSAFE + "{2,}){0,3}"

# (kind, prefixes, what follows one). The likelier a prefix is in ordinary text, the stricter.
PREFIXED = (
    ("aws-key", "AKIA ASIA ABIA ACCA", r"[A-Z0-9]{16}\b"),
    ("github-token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", "[A-Za-z0-9_]{20,}"),
    ("gitlab-token", "glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- glagent- GR1348941", _DOTTED),
    ("slack-token", "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", _URLSAFE + "{10,}"),
    ("stripe-key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", _ALNUM + "{16,}"),
    ("google-key", "AIza ya29. GOCSPX- 1//0", r"(?:[a-z]\.)?" + _DOTTED),
    ("private-key", "AGE-SECRET-KEY-1", "[A-Z0-9]{50,}"),
    (
        "api-key",
        "sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1- pypi-Ag ATATT3 CCIPAT_ dckr_pat_ dp.pt. "
        "dp.st. dp.sa. figd_ fo1_ glsa_ HRKU- hvs. hvb. lin_api_ lsv2_pt_ lsv2_sk_ NRAK- pat-na1- "
        "pat-eu1- pcsk_ PMAK- pscale_tkn_ pscale_pw_ sb_secret_ sq0atp- sq0csp- tskey- xkeysib-",
        _URLSAFE + "{20,}(?:=[A-Z0-9]{8})?",
    ),
    ("api-key", "ops_eyJ sntrys_ sntryu_ glc_eyJ fm2_", "[A-Za-z0-9+/_=-]{40,}"),
    ("api-key", "sk-", rf"(?={_URLSAFE}{{0,80}}[A-Z0-9]\w{{11}}|{_ALNUM}{{20}}){_URLSAFE}{{20,}}"),
    (
        "api-key",
        "npm_ hf_ gsk_ dop_v1_ doo_v1_ dor_v1_ nfp_ ntn_ pplx- pul- r8_ rubygems_ sbp_ shpat_ "
        "shpca_ shppa_ shpss_ xai- AKCp",
        _ALNUM + "{30,}",
    ),
    ("api-key", "dapi key- SK", _HEX + r"{32}\b"),
    ("api-key", "SG.", _URLSAFE + r"{16,80}\." + _URLSAFE + "{16,}"),
    ("api-key", "LTAI", _ALNUM + r"{17,21}\b"),
    ("api-key", "oy2", r"[a-z0-9]{43}\b"),
    ("api-key", "secret_", _ALNUM + r"{43}\b"),
    ("api-key", "re_", _ALNUM + "{8}_" + _ALNUM + r"{24}\b"),
    ("api-key", "pat", _ALNUM + r"{14}\." + _HEX + "{64}"),
    ("api-key", "sl.", r"(?:u\.)?" + _URLSAFE + "{130,}"),
    ("api-key", "EAA", _ALNUM + "{60,}"),
)

_LINE_BREAK = r"(?:[ \t>\"',]{0,40}(?:\r?\n|(?:\\r)?\\n)){1,3}[ \t>\"']{0,40}"
# (kind, cues, pattern)
SHAPED = (
    (
        "private-key",
        "-----BEGIN",
        r"(?s)-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:(?!-----BEGIN).)*?-----END [A-Z ]{0,30}-----"
        # Cut short, it ends with the last line that could be a key's; the prose after it stays.
        rf"|(?:{_LINE_BREAK}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*"
        rf"|[\w+/=]+(?![^\r\n\\\"']))|(?:{_LINE_BREAK}| )?[\w+/=]{{16,}})*)",
    ),
    ("private-key", "Private-Lines:", r"Private-Lines: \d{1,3}\s(?P<value>(?:\s?[\w+/=]{16,})+)"),
    # A DSN without a scheme: Go's, then Oracle's.
    ("url-password", "@tcp( @unix(", r"\w:(?P<value>[^\s:]{3,100})@(?:tcp|unix)\("),
    (
        "url-password",
        "sqlplus jdbc:oracle expdp impdp",
        r"(?:sqlplus|jdbc:oracle|expdp|impdp)[^\n/]{1,60}\w/(?P<value>[^\s/$<{\[][^\s/]{2,100})@",
    ),
    ("secret", "PIN", r"\bPIN(?: code)?(?: is|:| ?=) ?(?P<value>\d{4,8})\b"),
    ("jwt", "eyJ", r"eyJ(?<![\w-]eyJ)[\w-]{8,}\.[\w-]{8,}\.[\w-]*(?:\.[\w-]{16,}){0,2}"),
    ("webhook", "hooks.slack.com", r"hooks\.slack\.com/[a-z]{1,12}/(?P<value>[\w/]{20,})"),
    ("webhook", "/api/webhooks/", r"/api/webhooks/\d{15,22}/(?P<value>[\w-]{30,})"),
    ("webhook", "/IncomingWebhook/", r"/IncomingWebhook/(?P<value>[\w/-]{30,})"),
    ("api-key", ":AA", r"\d{8,10}:AA[\w-]{30,}"),  # Telegram
    ("api-key", "Q~", r"[\w.~-]{3}\dQ~[\w.~-]{30,}"),  # Azure
    ("api-key", "-us", _HEX + r"{32}-us\d{1,2}\b"),  # Mailchimp
    ("api-key", ".atlasv1.", _ALNUM + r"{14}\.atlasv1\.[\w=-]{40,}"),  # Terraform
    ("api-key", "MT Mj Mz ND NT Nj Nz OD OT", r"\b[MNO][TjzD]\w{22,24}\.[\w-]{6}\.[\w-]{27,}"),
)

_KEYS = "api access secret private account auth signing encryption license master"
_NAME = (
    r"(?:pass(?:word|wd|phrase|code)|pwd|(?<![a-z])(?:pass|pw)|secret|token|credentials?|(?:"
    + "|".join(f"(?<={word})|(?<={word}[ _-])" for word in _KEYS.split())
    + ")key)"
)
# MAILPASS and ROOTPW, but no word that merely ends so.
_NOT_JOINED = (
    "by com sur tres over under low high band all one two multi single first second sub pre post "
    "render ask no"
)
JOINED = "".join(f"(?<!{word})" for word in _NOT_JOINED.split()) + "(?<=[a-z])(?:pass|pw)"
_WAYS_TO_LOG_IN = "auth|basic|bearer|digest|plain|login|token|key|pass|cert|kerberos|anonym|abled"
_NAMES = "pass pw secret token credential key"
_VALUE = r"""(?P<value>\\?"[^"\n]{1,300}"|'[^'\n]{1,300}'|`[^`\n]{1,300}`|[`"']?[^\s"'`]{1,300})"""
_ASSIGNED = r"""(?:\\?["'`*][*\]]?)? {0,20}(?:=>|:=|[:=])(?:\*\*(?= ))?[ \t]{0,20}"""
_OTHER_THING = r"(?:id|name|file|path|url|uri|hash|sha|ref|arn|type|version)s?\b"
_SAME_LINE = r"[^\n]{0,200}?"

# How much the words before a value say. The less they say, the more it has to look generated.
CERTAIN, LIKELY, POSSIBLE = range(3)
# (kind, how much it says, cues, pattern). Case is ignored, and a match starts at its cue.
NAMED = (
    ("url-password", CERTAIN, "://", r"://[^\s/:@]{0,100}:(?P<value>[^\s/]{1,200})@"),
    ("url-password", POSSIBLE, "://", r"://(?:[^\s/:@]{0,100}:)?(?P<value>[\w+/=-]{16,200})@"),
    (
        "bearer-token",
        LIKELY,
        "bearer basic",
        r"\b(?:bearer|basic) {1,9}(?P<value>[\w.~+/=-]{16,300})",
    ),
    (
        "bearer-token",
        CERTAIN,
        "authorization",
        r"authorization\W{1,6}basic (?P<value>[\w+/=]{8,300})",
    ),
    (
        "secret",
        CERTAIN,
        "curl",
        rf"""curl{_SAME_LINE} (?:-u ?|--user[ =])["']?[^\s:]{{1,100}}:(?P<value>[^\s"']{{1,300}})""",
    ),
    ("secret", CERTAIN, "smbclient rpcclient", rf"\w{{9}}{_SAME_LINE} -U ?[\w.-]{{1,40}}%{_VALUE}"),
    ("secret", CERTAIN, "mysql mariadb", rf"\w{{5,13}}(?= ){_SAME_LINE} (?-i:-p){_VALUE}"),
    ("secret", CERTAIN, "plink pscp putty", rf"\w{{4,5}}{_SAME_LINE} -pw {_VALUE}"),
    ("secret", CERTAIN, "sshpass", rf"sshpass -p ?{_VALUE}"),
    ("secret", CERTAIN, "redis-cli", rf"redis-cli{_SAME_LINE} -a {_VALUE}"),
    (
        "secret",
        CERTAIN,
        "login",
        rf"(?:(?<=docker )|(?<=podman )|(?<=az ))login{_SAME_LINE} -p {_VALUE}",
    ),
    (
        "secret",
        CERTAIN,
        "identified password",
        rf"(?:identified by|(?<=with )password) (?='){_VALUE}",
    ),
    ("secret", LIKELY, _NAMES, rf"{_NAME}{_ASSIGNED}(?:[|>][+-]?\r?\n[ \t]{{1,40}})?{_VALUE}"),
    (
        "secret",
        LIKELY,
        _NAMES,
        rf"{_NAME}(?:(?: (?:for|of|on|to|in)(?: \S{{1,30}}){{1,4}}?)?(?: (?:is|was)(?: now| set to)?:?|:) "
        rf"""|["']?\r?\n {{0,40}}value: |(?: to| \|)? {{1,9}}){_VALUE}""",
    ),
    (
        "secret",
        LIKELY,
        "pass= pw= pass: pw: pass_ pw_",
        rf"(?:{JOINED}|(?-i:(?:PASS(?:WORD)?|PW)_(?:PROD|STAGING|DEV|TEST|OLD|NEW)))"
        rf"(?:=(?!=)|(?-i:(?<=[A-Z])): ){_VALUE}",
    ),
    (
        "secret",
        LIKELY,
        "auth= auth:",
        rf"(?-i:(?<=[A-NP-Z_])AUTH)(?:=|: )(?![\w\"'-]{{0,30}}(?:{_WAYS_TO_LOG_IN}))(?=\S{{12}}){_VALUE}",
    ),
    ("secret", LIKELY, "password> secret> token> apikey>", r"\w+>(?P<value>[^\s<]{1,300})</"),
    (
        "secret",
        LIKELY,
        "use",
        rf"use {_VALUE} as (?:[\w-]{{1,20}} ){{0,3}}?(?:password|token|secret|api key)",
    ),
    (
        "secret",
        POSSIBLE,
        f"{_NAMES} auth sig cookie",
        rf"(?:(?:password|secret|token|(?<=api_)key)(?:[_-](?!{_OTHER_THING})[a-z0-9]{{1,20}}){{1,3}}"
        r"|(?-i:(?<=_)(?<!PUBLIC_)KEY)|key-data|(?<=[?&])(?:key|sig|signature)|(?<=amz-)signature"
        rf"|\bauth(?:orization)?|cookie: [\w.-]{{1,40}}){_ASSIGNED}{_VALUE}",
    ),
)

PLACEHOLDER = (
    r"(?i)[$%]\{?[a-z_]\w*[}%]?$|\$[{(]|[<{(\[]|%[(s]|\*+$|[/~]|\.\.?/|\w+://"  # or a location
    r"|[a-z_][\w.:]*(?:[(\[<](?:[\w.,:\[( -]*(?:[)\]>]|$)|[\"'$]))"  # a call, an index or a type
    r"|(?!(?-i:[A-Z][a-z]).*[a-z]\d+!?$)[a-z_]+(?:\??\.[a-z_]\w*)+!?$|\$\w+[:.]\w+$"  # an attribute
    r"|[\d.]{1,15}(?::\d{1,5}){1,2}(?:/tcp|/udp)?$"  # ports
    # Nothing but such words. A real password may well begin with one.
    r"|.{0,40}?(?:xxxx|xxx$|\.\.\.|…)|(?:example|yours?|changeme|placeholder)$"
    r"|(?=[a-z_ .:/-]{0,40}?(?:example|your|changeme|placeholder))"
    r"[a-z_ .:/-]{0,60}(?:pass(?:word|wd|phrase)?|pwd?|key|token|secret|here|value|please|\.com)$"
    r"|my[_-]?(?:password|secret|token)$"
    r"|(?:password|passwd|pass|pwd|secret|token|none|null|true|false|str|string)$"
)
# What a line such as `password: required` says about a password, without being one.
DESCRIPTIONS = (
    "required optional hidden masked redacted removed omitted encrypted hashed plaintext unset "
    "unknown default disabled enabled missing invalid incorrect expired changed rotated prompt "
    "generated boolean number varchar bytes secretstr securestring undefined"
)
# Words that follow `password:` in prose. The first are in no passphrase; the others may be.
ABOUT_PASSWORDS = DESCRIPTIONS + (
    " password passwords passphrase secret secrets key keys token vault keychain manager env file user"
    " users admin account login reset link ask see use used set same must should can cannot will not"
    " never only none str string field input value characters length stored kept sent shared provided"
    " empty blank wrong please enter check your config settings database server authentication too"
    " credential credentials it"
)
SMALL_WORDS = (
    "a an the is are was be in on at of to for from with by as and or if it its this that no"
)
TERM = (
    r"(?i)(?:(?:sha|md|aes|argon|pbkdf|base|utf|oauth|scram-sha|rfc|v|[hre]s|rsa|ed|saml|nist|x|tls"
    r"|python|node|java|mysql|ipv|socks|yubikey|fido)-?\d{1,5}(?:id|url|crypt|mb4)?|\d{1,3}\+?|1password)"
    r"(?:-(?:[a-z]+|\d+[a-z]?))*$"
)
# Words with a small number among them: us-east-1, PROJ-1234, 42/42ok.
PHRASE = r"(?:(?:[a-z]+\d{0,3}|[A-Z]+\d{0,3}|\d+[a-z]{0,3})[-_./]+){1,12}(?:[A-Za-z]+\d{0,3}|\d+[a-z]{0,3})$"
NOT_PASSWORDS = (  # those that are quickest to compile come first
    r"-|\d+[a-z]{1,7}$|\d{4}-\d\d-\d\d|HEAD[~^]",  # a flag, an amount, a date or a commit
    r".*\.[a-z]{2,9}$",  # a file, a host or an address
    TERM,
    PLACEHOLDER,
)

# "Password" and "key" in other languages, as stems. An underscore stands for a space.
PASSWORD_WORDS = (
    "passwort kennwort mot_de_passe contraseña contrasena contrasenya clave senha palavra-passe "
    "wachtwoord lösenord passord adgangskode kodeord salasana hasło haslo heslo geslo lozinka jelsz "
    "parola parool slaptažod şifre sifre парол лозинка κωδικ 密码 密碼 口令 パスワード 暗証番号 "
    "비밀번호 비번 암호 mật_khẩu kata_sandi kata_laluan nenosiri รหัสผ่าน पासवर्ड পাসওয়ার্ড "
    "كلمة_المرور كلمة_السر סיסמ رمز_عبور گذرواژه"
)
KEY_WORDS = (
    "schlüssel clé clave chave chiave sleutel klucz jeton ключ токен секрет 密钥 令牌 トークン 토큰"
)
# `passwords` is loaded only for a text that has one of these.
_PASSWORD_CUES = (
    "pass pw mdp psk secret token key auth login log_in sign_in cred account admin root postgres "
    "user guest demo sa_/ -p -w -u -a_ -n_ /p: _p:_ identified securestring sudo hook invite reset "
    "_as_ signin sign-in verif confirm activat magic otp one-time onetime recover unlock pts/ _?_ "
    f"cookie :5432: {PASSWORD_WORDS} {KEY_WORDS}"
)
PASSWORD_CUES = [cue.replace("_", " ") for cue in _PASSWORD_CUES.split()]
