"""Fake credentials in their providers' shapes, made at run time so that none is checked in."""

import re
import string

_ALNUM = string.ascii_letters + string.digits
_ALPHABETS = {
    "a": _ALNUM,
    "b": _ALNUM + "+/",
    "u": _ALNUM + "-_",
    "h": "0123456789abcdef",
    "C": string.ascii_uppercase + string.digits,
    "l": string.ascii_lowercase + string.digits,
    "d": string.digits,
}
_UUID = "{h8}-{h4}-{h4}-{h4}-{h12}"

# {a36} stands for 36 characters of alphabet a. These are known by their shape alone.
SHAPED = {
    "1Password": "ops_eyJ{a120}",
    "age": "AGE-SECRET-KEY-1{C58}",
    "Airtable": "pat{a14}.{h64}",
    "Alibaba": "LTAI{a20}",
    "Anthropic": "sk-ant-api03-{u93}AA",
    "Atlassian": "ATATT3{u180}={C8}",
    "AWS": "AKIA{C16}",
    "AWS temporary": "ASIA{C16}",
    "Azure client": "{a3}8Q~{u34}",
    "Brevo": "xkeysib-{h64}-{a16}",
    "CircleCI": "CCIPAT_{a22}_{h40}",
    "Databricks": "dapi{h32}",
    "DigitalOcean": "dop_v1_{h64}",
    "Discord bot": "MT{a22}.{u6}.{u38}",
    "Discord webhook": "https://discord.com/api/webhooks/{d18}/{u68}",
    "Docker Remote": "dckr_pat_{u27}",
    "Doppler": "dp.pt.{a43}",
    "Dropbox": "sl.{u135}",
    "Facebook": "EAA{a120}",
    "Figma": "figd_{u40}",
    "Fly.io": "fo1_{u43}",
    "GitHub": "ghp_{a36}",
    "GitHub app": "ghs_{a36}",
    "GitHub fine-grained": "github_pat_{a22}_{a59}",
    "GitLab": "glpat-{u20}",
    "GitLab trigger": "glptt-{h40}",
    "Google access": "ya29.{u100}",
    "Google API": "AIza{u35}",
    "Google client": "GOCSPX-{u28}",
    "Google refresh": "1//0{u100}",
    "Grafana": "glsa_{a32}_{h8}",
    "Groq": "gsk_{a52}",
    "Heroku": "HRKU-{u60}",
    "HubSpot": "pat-na1-" + _UUID,
    "Hugging Face": "hf_{a34}",
    "JFrog": "AKCp{a69}",
    "JWT": "eyJ{u33}.eyJ{u60}.{u43}",
    "LangSmith": "lsv2_pt_{h32}_{h10}",
    "Linear": "lin_api_{a40}",
    "Mailchimp": "{h32}-us{d2}",
    "Mailgun": "key-{h32}",
    "Netlify": "nfp_{a36}",
    "New Relic": "NRAK-{C27}",
    "Notion": "ntn_{d11}{a35}",
    "Notion, older": "secret_{a43}",
    "npm": "npm_{a36}",
    "NuGet": "oy2{l43}",
    "OpenAI": "sk-{a48}",
    "OpenAI project": "sk-proj-{u120}",
    "OpenRouter": "sk-or-v1-{h64}",
    "PEM": "-----BEGIN RSA PRIVATE" + " KEY-----\n{b64}\n{b64}\n-----END RSA PRIVATE KEY-----",
    "PEM, cut short": "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n{b70}\n{b70}",
    "Perplexity": "pplx-{a48}",
    "Pinecone": "pcsk_{a6}_{a63}",
    "PlanetScale": "pscale_tkn_{u43}",
    "Postman": "PMAK-{h24}-{h34}",
    "Pulumi": "pul-{h40}",
    "PyPI": "pypi-AgEIcHlwaS5vcmc{u70}",
    "Replicate": "r8_{a37}",
    "Resend": "re_{a8}_{a24}",
    "RubyGems": "rubygems_{h48}",
    "SendGrid": "SG.{u22}.{u43}",
    "Sentry": "sntrys_eyJ{b100}_{b43}",
    "Shopify": "shpat_{h32}",
    "Slack app": "xapp-1-{C11}-{d13}-{h64}",
    "Slack bot": "xoxb-{d12}-{d13}-{a24}",
    "Slack webhook": "https://hooks.slack.com/services/T{C8}/B{C10}/{a24}",
    "Square": "sq0atp-{u22}",
    "Stripe": "sk_live_{a24}",
    "Stripe webhook": "whsec_{a32}",
    "Supabase": "sbp_{h40}",
    "Tailscale": "tskey-auth-{a12}-{a32}",
    "Telegram": "{d10}:AA{u33}",
    "Terraform": "{a14}.atlasv1.{u67}",
    "Twilio": "SK{h32}",
    "Vault": "hvs.{u90}",
    "xAI": "xai-{a80}",
}
# These could be anything, so they are known only by what they are called.
SHAPELESS = {
    "AWS secret": "{b40}",
    "Azure storage": "{b86}==",
    "hex": "{h32}",
    "letters and digits": "{a24}",
    "UUID": _UUID,
}
PASSWORDS = {"password": "{a5}{d1}k{a5}", "password with signs": "W{a4}!{d2}#{a4}"}

BARE = ("Deploy with {} on Fridays.", "./deploy {} --now", '["a", "{}"]', "- {}", "/v1?q=1&v={}")
NAMED = (
    "The staging API key is {}.",
    "the token for the billing service is `{}`",
    "Use {} as the API key",
    "**Secret:** {}",
    "the secret token {} works",
    "export SERVICE_API_KEY={} && make",
    "SECRET_KEY_BASE='{}'",
    "STRIPE_KEY={}",
    "deploy --token {} --now",
    'curl -H "X-Api-Key: {}" localhost',
    'curl -H "Authorization: Token {}" localhost',
    '{{"clientSecret": "{}", "id": 1}}',
    '{{"body": "{{\\"access_token\\": \\"{}\\"}}"}}',
    "service:\n  api_key: {}\n  port: 80",
    "secret: >-\n  {}\nport: 80",
    "- name: API_TOKEN\n  value: {}",
    "<apiKey>{}</apiKey>",
    "https://api.invalid/v1?access_token={}&page=2",
    "https://api.invalid/v1?page=2&key={}",
)
NAMED_PASSWORDS = (
    "The staging password is {}",
    "I changed the password to {}, sorry",
    "DB_PASSWORD={} make run",
    "mysql -u root -p{} app",
    "sshpass -p '{}' ssh app",
    "docker login -u ci -p {}",
    "curl -u admin:{} localhost",
    "CREATE USER app IDENTIFIED BY '{}';",
    '{{"password": "{}"}}',
    "db:\n  password: {}",
    "Server=db;Pwd={};Database=app",
    "postgres://app:{}@db.invalid/app",
    "redis://:{}@cache.invalid",
)


def generate(shape, random):
    """The credential, and its longest generated part."""
    parts = []

    def fill(found):
        parts.append("".join(random.choices(_ALPHABETS[found[1]], k=int(found[2]))))
        return parts[-1]

    return re.sub(r"\{(\w)(\d+)\}", fill, shape), max(reversed(parts), key=len)


def samples(random):
    """(format, text, the part that must not be left), for each format in each of its settings."""
    for shapes, settings in (
        (SHAPED, BARE + NAMED),
        (SHAPELESS, NAMED),
        (PASSWORDS, NAMED_PASSWORDS),
    ):
        for name, shape in shapes.items():
            for setting in settings:
                credential, part = generate(shape, random)
                yield name, setting.format(credential), part
