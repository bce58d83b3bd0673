"""Ways to give a secret away, and harmless text that resembles them. Values are made at run time."""

# ruff: noqa: RUF001

import random
import zlib

from support.credentials import generate

# One on each line, or parted by " ¦ ". § is a password, ¤ a key in hex, and ¶ a line break.
_SECRETS = r"""
Das Passwort ist § ¦ Kennwort: § ¦ Das Passwort für die Datenbank lautet §. ¦ Le mot de passe est §
mot de passe : § ¦ mdp: § ¦ La contraseña es § ¦ La clave del servidor es § ¦ contrasena=§
A senha é § ¦ senha do banco: § ¦ La password è § ¦ Het wachtwoord is § ¦ Lösenordet är §
Passordet er § ¦ Adgangskoden er § ¦ Salasana on § ¦ Hasło to § ¦ Heslo je § ¦ A jelszó §
Parola este § ¦ Şifre: § ¦ Пароль: § ¦ пароль от базы § ¦ Ο κωδικός είναι § ¦ 密码是§ ¦ 数据库密码：§
密碼為 § ¦ パスワードは§です ¦ 비밀번호는 §입니다 ¦ Mật khẩu là § ¦ Kata sandi adalah § ¦ รหัสผ่านคือ §
पासवर्ड § है ¦ كلمة المرور هي § ¦ הסיסמה היא § ¦ رمز عبور § است ¦ Der Schlüssel ist ¤ ¦ 密钥：¤
Токен: ¤ ¦ La clé API est ¤ ¦ トークンは¤です ¦ Datenbankpasswort=§
§ is the staging password ¦ `§` is my password ¦ § was the old root password ¦ § ist das Passwort
§ es la contraseña ¦ § est le mot de passe ¦ "§" is our wifi passphrase ¦ ¤ is the API key
§ (password) ¦ § <- admin password ¦ Type § as the password ¦ Enter § when asked for the password
§ # db password ¦ § is the pw for grafana ¦ ¤ is the deploy token ¦ try § for the password
admin / § ¦ Log in with admin / § ¦ root/§ ¦ login: deploy / § ¦ creds are ops:§ ¦ admin:§
Credentials: jo@site.invalid / § ¦ user/pass: builder/§ ¦ Sign in as tester with § ¦ postgres / §
username jo, password § ¦ user=jo pass=§ ¦ u: jo p: § ¦ The test account is qa1 / §
The password should be § ¦ The password has been changed to § ¦ password -> § ¦ Password - §
Our staging password, as of today, is § ¦ the password's § ¦ pw § ¦ Password:¶§ ¦ the pass is §
I reset the admin password to § ¦ The passcode remains § ¦ password (staging): § ¦ | password | § |
mongosh -p § ¦ mongosh -u app -p § shop ¦ mongodump -u app -p '§' ¦ sqlcmd -S db -U sa -P §
ldapsearch -D cn=admin -w § ¦ ipmitool -U root -P § power on ¦ mosquitto_pub -u hub -P § -t a
cqlsh -u app -p § ¦ influx -username a -password § ¦ clickhouse-client --password § ¦ zip -P § a.zip a
7z x -p§ a.7z ¦ unrar x -p§ a.rar ¦ keytool -list -storepass § ¦ openssl enc -pass pass:§
smbclient //nas/a -U jo%§ ¦ htpasswd -b users jo § ¦ helm registry login -u jo -p § ¦ oc login -p §
xfreerdp /u:jo /p:§ ¦ net user jo § /add ¦ echo § | sudo -S make ¦ echo 'jo:§' | chpasswd
echo § | docker login --password-stdin ¦ wget --http-password=§ ¦ http -a jo:§ :8000
rabbitmqctl add_user jo § ¦ ssh-keygen -N '§' ¦ newtool --user jo -p § ¦ lftp -u jo,§ nas
ConvertTo-SecureString "§" -AsPlainText ¦ redis> AUTH § ¦ security unlock-keychain -p §
app:§@tcp(db:3306)/shop ¦ sqlplus scott/§@orcl ¦ jdbc:oracle:thin:app/§@db:1521:x ¦ jo:§@db.invalid
host=db user=app password=§ ¦ jdbc:mysql://db/a?user=a&password=§ ¦ amqp://jo:§@mq/ ¦ UID=a;PWD=§;
db.invalid:5432:shop:app:§ ¦ machine git.invalid login jo password § ¦ DSN=app:§@unix(/run/db)/a
define('DB_PASSWORD', '§'); ¦ define("AUTH_KEY", "¤"); ¦ setPassword("§") ¦ requirepass §
<add key="DbPassword" value="§"/> ¦ <property name="password">§</property> ¦ masterauth §
props.put("password", "§") ¦ os.getenv("DB_PASS", "§") ¦ ${DB_PASSWORD:-§} ¦ password: str = "§"
auth=("jo", "§") ¦ HTTPBasicAuth("jo", "§") ¦ smtp.login("jo", "§") ¦ ENV DB_PASSWORD §
:password "§" ¦ 'passwd' => '§' ¦ bindpw § ¦ psk="§" ¦ set password §; ¦ PASSWORD_PROD=§
ALTER ROLE app PASSWORD '§'; ¦ IDENTIFIED WITH native BY '§' ¦ #define WIFI_PASS "§" ¦ DB_PASS ?= §
const dbPass = "§" ¦ {"name": "DB_PASSWORD", "value": "§"} ¦ password <- "§" ¦ PASSWORD2=§
variable "password" { default = "§" } ¦ fill('#password', '§') ¦ rootpw § ¦ enable secret 0 §
https://vault.invalid/secret/¤ ¦ https://ci.invalid/hooks/¤ ¦ https://a.invalid/reset-password/¤
https://a.invalid/api/token/¤/run ¦ https://a.invalid/invite/¤ ¦ https://a.invalid/webhook/¤
https://a.invalid/login?pwd=§ ¦ Cookie: a=1; session=¤ ¦ X-Auth: ¤ ¦ apikey ¤
"""
_LOOK_ALIKES = r"""
docker run --name mysql -p3306:3306 mysql ¦ docker run --name mariadb -p 127.0.0.1:3307:3306 db
PWD=build ¦ OLDPWD=src make ¦ env PWD=out2 ./run ¦ The token is base64url-encoded ¦ tests pass: 42/42ok
pass: 118/120 ¦ lint pass: 3rd-run ¦ The secret is AES256-GCM-encrypted ¦ The token is HS256-signed
The password is sha512crypt-hashed ¦ The password is utf8mb4 ¦ The API key is 32-characters-long
mkdir -p Build2024/out ¦ mkdir -p dist2x ¦ cargo test -p codec2 ¦ ssh -p 2222 jo@host ¦ git log -p HEAD~12
pytest -p no:cacheprovider ¦ docker compose -p shop2024 up ¦ tsc -p tsconfig.es2020.json ¦ nc -w 30s db
cp -p Report2024.pdf out ¦ grep -P 'v\d+x' a ¦ grep -w Base64Encoder a.py ¦ mvn -P release17 verify
psql -U app -p 5433 ¦ patch -p1 < fix2.diff ¦ nmap -p 1-1024 box ¦ rsync -P build2.tar nas:
docker run -u 1000 -p 8080:80/tcp web ¦ virtualenv -p python3.12 env ¦ xcodebuild -project App2.xcodeproj
Das Passwort ist abgelaufen ¦ Das Passwort ist mindestens 12 Zeichen lang ¦ Le mot de passe est requis
La contraseña es obligatoria ¦ A senha usa argon2id ¦ Пароль хранится в vault ¦ 密码使用sha256加密
パスワードは1Passwordにあります ¦ Passwort: erforderlich ¦ La clave primaria es user_id2 ¦ 비밀번호는 8자 이상
Het wachtwoord staat in secrets.v2.yaml ¦ Der Schlüssel ist ed25519 ¦ Hasło: $DB_PASS
argon2id is the password hash ¦ 1Password is our password manager ¦ PBKDF2 is the password scheme
OAuth2 is the token source ¦ Vault is the secret store ¦ ed25519 is the key type ¦ user_id2 is the key
AuthV2Form is the password form ¦ bcrypt (password hashing) ¦ PROJ-1234 is the password reset ticket
admin / editor ¦ admin / viewer roles ¦ admin/users2.py ¦ root/etc2/conf ¦ postgres:16-alpine
postgres / mysql8 ¦ root:root ¦ admin:read ¦ login / logout ¦ login: OAuth2 / SAML2 ¦ test / build2
chown root:docker2 sock ¦ Sign in as admin with SSO ¦ user/profile2 ¦ git@github.invalid:a/b2.git
image: app:v1.2.3@sha256 ¦ npm i scope/pkg2@latest ¦ uses: actions/setup-go@v5 ¦ mailto:jo1984@a.invalid
define('DB_PASSWORD', getenv('DB_PASSWORD')); ¦ define('DB_HOST', 'db01prod') ¦ setPassword(newPassword2)
<input type="password" name="password2"> ¦ get("password", "") ¦ password: str = Field(min_length=8)
fields = ["password", "password2"] ¦ ${DB_PASSWORD:-} ¦ auth=(user, password) ¦ PASSWORD_MIN_LENGTH=12
PASSWORD_HASHER=argon2id ¦ password_file: /run/secrets/db1 ¦ requirepass <password> ¦ t("password", "Password")
https://git.invalid/a/commit/¤ ¦ https://a.invalid/secret/rotation-guide ¦ https://a.invalid/docs/token/v2
vault kv get secret/app2/db ¦ src/hooks/useAuth2.ts ¦ The token fix is in commit ¤ ¦ md5 ¤
The password reset broke in v2.14.1 ¦ The password form uses Form2Field ¦ Passwords expire after 90days
The password is in 1Password ¦ The password rules follow NIST800-63B ¦ password reset: see PROJ-1234
The password page is login2.html ¦ Tests pass on node18 ¦ pass x86_64 to the build ¦ bypass: cache2x
The token limit is 128k ¦ max_tokens: 200000 ¦ The secret is stored in us-east-1 ¦ The key is i18n.title
The password changed on 2026-03-01T10:00 ¦ Rotate the password every 30d ¦ compass: north2east
The password check is O(n^2) ¦ The login page is at localhost:3000 ¦ the first pass is layer2norm
"""
# Also: Ω is a password that begins like a placeholder, ∞ one of plain words, ∆ one of letters
# alone, ¥ a key of letters and digits, and µ a link's token.
_MORE_SECRETS = r"""
MAILPASS=§ ¦ ROOTPW=§ ¦ REDIS_AUTH=§ ¦ export DBPASS="§" ¦ SMTPPASS: § ¦ adminpw=§ ¦ FTPPASS=∆
LDAPBINDPW='§' ¦ sqlpass = "§" ¦ {"dbpass": "§"} ¦ VNCPW=§ ./start ¦ MQ_AUTH: § ¦ NEO4J_AUTH=neo4j/§
BASIC_AUTH=jo:§ ¦ PROXYAUTH=§ ¦ set WIFIPASS=§ ¦ --dbpass=§ ¦ --adminpass § ¦ USERPW=∆ make seed
GRAFANA_CREDS=jo:§ ¦ DBPASS_PROD=§ ¦ SSHPASS=∆ sshpass -e ssh box ¦ REDISCLI_AUTH=∆ ¦ APPKEY=¥
password: Ω ¦ DB_PASSWORD=Ω ¦ The staging password is Ω ¦ postgres://app:Ω@db.invalid/a ¦ pw Ω
mysql -u root -pΩ ¦ {"password": "Ω"} ¦ Log in with admin / Ω ¦ MAILPASS=Ω ¦ Ω is the wifi password
curl -u jo:Ω https://a.invalid ¦ Das Passwort ist Ω ¦ --password Ω ¦ sign in as ops with Ω
password: ∞ ¦ db:¶  password: ∞¶  port: 5432 ¦ passphrase: ∞ ¦ Password: ∞ ¦ wifi_password: ∞
password: "∞" ¦ PASSPHRASE=∞ ¦ The passphrase is ∞ ¦ password = ∞ ¦ password:¶  ∞ ¦ - password: ∞ # old
The backup passphrase is "∞" ¦ password: >¶  ∞ ¦ vault password: ∞.
the Acme key is ¥ ¦ Our Mapbox key: ¥ ¦ The key for billing is ¥ ¦ use key ¥ for the sandbox
¥ is the Acme key ¦ the Acme key is ¤ ¦ Acme key = ¥ ¦ The new weather key is `¥`. ¦ my key's ¥
The Acme token, for now, is ¥ ¦ Here is the partner key ¥ ¦ I rotated the Acme key to ¥
https://a.invalid/reset/µ ¦ https://a.invalid/magic-link/µ ¦ https://a.invalid/verify?code=µ
https://a.invalid/auth/confirm/µ ¦ One-time link: https://a.invalid/s/µ ¦ https://a.invalid/login?t=µ
https://a.invalid/invite/accept/µ ¦ https://onetimesecret.invalid/secret/µ ¦ https://a.invalid/otp/µ
https://a.invalid/users/activate/µ/ ¦ Sign in here: https://a.invalid/l/µ ¦ https://a.invalid/reset#µ
https://a.invalid/password/reset/MQ/µ ¦ https://a.invalid/signin?ticket=µ&next=home
sign in as ops with § ¦ Log in to grafana as ops with § ¦ ssh in as deploy with § ¦ login as jo, §
Connect as reporter using § ¦ I signed in as ops with § ¦ authenticate as svc-ci with `§`
logging in as jo@a.invalid with § ¦ Sign in with ops and § ¦ use ops / § to sign in
passwd-reset jo § ¦ ./bin/passwd-reset § ¦ sudo set-password --user jo § ¦ reset_password.sh jo '§'
chpass jo § ¦ smbpasswd -a jo § ¦ mysqladmin -u root password § ¦ manage.py changepassword jo §
grafana-cli admin reset-admin-password § ¦ mkpasswd -m sha-512 § ¦ wpa_passphrase home §
root 812 0.0 0.1 9120 ? S 10:02 0:00 /usr/bin/syncd --pass § --port 80 ¦ 812 ? Ss 0:01 agentd -pw §
jo 77 1 0 09:00 ? 00:00:01 java -Ddb.pass=§ -jar a.jar ¦ 90 pts/0 S+ 0:00 redis-server --requirepass §
app 41 0.3 mongod --auth-pass=§ ¦ 512 ? S 0:00 x11vnc -passwd § ¦ 33 ? S 0:00 worker --auth §
71 ? S 0:00 tunnel --secret § ¦ 18 ? S 0:00 backupd --creds jo:§ ¦ 64 ? S 0:00 plink -l jo -pw ∆ box
"""
_MORE_LOOK_ALIKES = r"""
BYPASS=cache2x ¦ COMPASS=north2east ¦ FIRSTPASS=true ¦ multipass=enabled ¦ renderpass = shadow2d
USE_AUTH=true ¦ REDIS_AUTH=$REDIS_PASSWORD ¦ AUTH=oauth2 ¦ SMTP_AUTH=login ¦ auth: required
PROXY_AUTH=kerberos ¦ OAUTH=github ¦ auth = HTTPBasicAuth(user, pw) ¦ MAILPASS=<password> ¦ NUM_PASS=3
MAILPASS=${MAILPASS} ¦ proxy_pass http://app1:8080; ¦ subpass: lighting ¦ --auth oauth2-proxy
password: your-password-here ¦ password: changeme ¦ DB_PASSWORD=example ¦ API_KEY=your_api_key
password: YourPasswordHere ¦ PASSWORD=xxxxxxxx ¦ token: example-token ¦ password: my_password
password: ask the team lead ¦ Password: stored in the vault ¦ password: must be twelve characters long
password: see ops runbook ¦ The passphrase is kept in the safe ¦ password: same as staging
The password is never written down ¦ password: Optional[str] = None ¦ Forgot password: click reset link
The passphrase is required during startup ¦ password: string, required ¦ password = input or default
the cache key is ¤ ¦ The primary key is customerAccountId2024 ¦ The sort key is CreatedAtUtc2
The public key is ¥ ¦ the key is AbstractSingletonProxyFactory2Bean ¦ The idempotency key is ¤
The key fix is in commit ¤ ¦ The GPG key fingerprint is ¤ ¦ The key is settings_page_title_v2
https://a.invalid/docs/reset-your-password-in-2024 ¦ https://a.invalid/auth/OAuth2CallbackHandler
https://a.invalid/login?next=dashboard2024 ¦ https://a.invalid/verify/email-address-step2
https://git.invalid/a/auth/commit/¤ ¦ https://git.invalid/a/b/blob/¤/login.py ¦ git reset ¤
sign in as ops with SSO ¦ Log in as admin with 2FA ¦ Connect as app using TLS1.3 ¦ run as root with python3
Sign in with Google and Auth0 ¦ connect as guest with socks5 ¦ sign in as ops with YubiKey5
passwd-reset --help ¦ passwd jo ¦ passwd-reset user42 ¦ cat /etc/passwd | grep build2 ¦ passwd -l deploy01
git checkout password-reset feature2 ¦ pytest test_password_reset.py -k case12 ¦ npm i passport-oauth2
root 812 0.0 0.1 9120 ? S 10:02 0:00 /usr/sbin/sshd -D ¦ ffmpeg -pass 2 out264.mp4
kubectl get secret app2-tls ¦ docker build --secret id=npmrc2 . ¦ The password-reset page uses Form2Field
"""
_WORDS = "plum river lamp otter maple copper violet anchor pepper candle tiger meadow".split()
_OTHERS = {
    "¤": ["{h32}"],
    "Ω": [start + "{d2}!{a4}" for start in "MyDog Example Your myexample Changeme Xxx".split()],
    "¥": ["{a30}7k", "{l30}7k"],
    "µ": ["{u30}7K", "{a20}7K", "{l24}7k"],
}
_PASSWORDS = (
    *("{a5}{d1}k{a5}", "W{a4}!{d2}#{a4}", "Plum{d4}!", "plumriver{d2}", "Pl{d1}m-Riv{d1}r-{d2}"),
    *("P@{l3}w{d1}rd", "R{l4}_{d3}x$"),
)


def _listed(block, set_aside):
    """A third is set aside, by a checksum, to measure patterns that were not fitted to it."""
    shapes = [shape for line in block.strip().split("\n") for shape in line.split(" ¦ ")]
    return [shape for shape in shapes if (zlib.crc32(shape.encode()) % 3 == 0) == set_aside]


def _filled(shape, seed):
    chance = random.Random(f"{seed} {shape}")
    sign = next((sign for sign in (*_OTHERS, "∞", "∆") if sign in shape), "§")
    value, _ = generate(chance.choice(_OTHERS.get(sign, _PASSWORDS)), chance)
    if sign in "∞∆":
        value = (
            " ".join(chance.sample(_WORDS, 4)) if sign == "∞" else "".join(_WORDS[seed % 9 :][:3])
        )
    return shape.replace(sign, value).replace("¶", "\n"), value


def secrets(seed, *, set_aside=False, blocks=_SECRETS + _MORE_SECRETS[1:]):
    """(text, the secret in it)"""
    return [_filled(shape, seed) for shape in _listed(blocks, set_aside)]


def look_alikes(seed, *, set_aside=False, blocks=_LOOK_ALIKES + _MORE_LOOK_ALIKES[1:]):
    return [_filled(shape, seed)[0] for shape in _listed(blocks, set_aside)]
