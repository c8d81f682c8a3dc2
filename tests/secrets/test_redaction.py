"""What counts as a secret, and what does not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memorygraph.secrets.redaction import MARK, Redactor, redacted

# Each of these hides any value, even a plain word.
ANY_VALUE = [
    "DB_PASSWORD={}",
    "export PGPASSWORD={} && psql",
    "DB_PASS='{}'",
    "MYSQL_PWD={} mysql",
    "GITHUB_TOKEN_PROD={}",
    "client_secret = '{}'",
    '{{"apiKey": "{}"}}',
    '{{\\"password\\": \\"{}\\"}}',
    "password: {}",
    "spring.datasource.password={}",
    "os.environ['API_TOKEN'] = '{}'",
    'const password: string = "{}";',
    "'password' => '{}',",
    "mysql -u root -p{} shop",
    "mysqldump -h db -p'{}' shop",
    "psql --password {} -h db",
    "deploy --api-key={} --region eu",
    "keytool -list -storepass {}",
    "curl -u admin:{} https://example.invalid",
    "curl -sS --user 'admin:{}' https://example.invalid",
    "sshpass -p {} ssh deploy@host",
    "docker login -u ci -p {} registry.invalid",
    "echo {} | docker login -u ci --password-stdin",
    "gh secret set DEPLOY --body {}",
    "redis-cli -h cache -a {} ping",
    "sqlcmd -S db -U sa -P {}",
    "htpasswd -b .htpasswd ana {}",
    "Authorization: Bearer {}",
    'curl -H "Authorization: Basic {}" host',
    "headers={{'Authorization': 'Token {}'}}",
    "Cookie: theme=dark; sessionid={}",
    "Server=db;User Id=sa;Password={};Encrypt=true",
    "jdbc:postgresql://db/shop?user=app&password={}&ssl=true",
    "postgres://app:{}@db/shop",
    "app:{}@tcp(db:3306)/shop",
    "sqlplus scott/{}@orcl",
    "CREATE USER app IDENTIFIED BY '{}';",
    "ALTER ROLE app WITH PASSWORD '{}';",
    "<password>{}</password>",
    "<name>db.ConnectionPassword</name>\n  <value>{}</value>",
    '<add key="ApiKey" value="{}"/>',
    "requests.get(url, auth=('ana', '{}'))",
    "ENV DB_PASSWORD {}",
    "- name: DB_PASSWORD\n  value: {}",
    "The password is {}.",
    "The password for the staging database is {}",
    "**Password:** {}",
]
# Here a plain word could be a variable, or the next word of a sentence.
RANDOM_VALUE = [
    "my API key is {}",
    "Log in with the password {}, then wait",
    "set the token to {} and retry",
    "aws configure set aws_secret_access_key {}",
    "npm config set //registry.invalid/:_authToken {}",
    "machine host login ana password {}",
    "requirepass {}",
    "my API key\xa0is\xa0{}",
    "| Password | {} |",
    "Login: admin / {}",
    "gh auth login --token {}",
    "CI_TOKEN_FOR_DEPLOYS={}",
    "SECRET_KEY_BASE={}",
    "STRIPE_KEY={} make",
    "X-API-Key: {}",
    "Bearer {}",
    "token = {}",
    "https://example.invalid/a?access_token={}&page=2",
    "Driver=x;Uid=sa;Pwd={};",
    "AccountName=shop;AccountKey={};EndpointSuffix=invalid",
    "openssl rsa -passin pass:{}",
    "define('DB_PASSWORD', '{}');",
    'source.setPassword("{}");',
    "The secret is `{}`.",
    "数据库password：{}",
]
ORDINARY = [
    "token=None",
    "API_KEY=$API_KEY",
    'API_KEY="${API_KEY}"',
    "API_KEY=your-key-here",
    "TOKEN=$(cat token.txt)",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "the password must be hashed",
    "The password is hashed. The password is wrong. The password is too short.",
    "The token is base64-encoded, and the secret is sha256.",
    "The API key is stored in Vault",
    "def login(user: str, password: str, token: Token | None = None):",
    "connect(user=user, password=password, token=self.token)",
    "password = request.form['password']",
    "SECRET_KEY=os.environ['SECRET_KEY']",
    "const token = await getToken();",
    "apiKey: process.env.OPENAI_API_KEY,",
    "if password == other_password:",
    "MAX_TOKENS=4096 TOKEN_TTL=3600 token_count = 12345678",
    "TOKEN_URL=https://example.invalid/oauth2/token",
    "PASSWORD_FILE=/run/secrets/db1",
    "PRIMARY_KEY=order_id2 cache_key='user:1234' key=value1",
    "PWD=/srv/app1 PASS: test_utf8_names",
    "SyntaxError: Unexpected token '<'",
    "FATAL: password authentication failed for user app",
    "Access denied for user 'root'@'db' (using password: YES)",
    "mysql -u root -p shop",
    "mysql -P3306 -p$MYSQL_PASSWORD",
    "mkdir -p build1 && docker run -u 1000:1000 -p 8080:80 app",
    "curl -u user:$TOKEN host",
    "docker login --password-stdin registry1",
    "Pass --password to skip the prompt, or --token <token>.",
    "Authorization: Bearer <token>",
    "Use Bearer authentication",
    "| password | varchar(255) |\n| token | base64 |\n| secret | required |",
    "Opening <private> failed: <private>",
    "Cannot read <private>/notes, or `<private>`.",
    "var<private> seed: u32;",
    "commit 37042a5bca37042a5bca37042a5bca37042a5bca",
]


@pytest.mark.parametrize("form", ANY_VALUE)
def test_a_value_is_hidden_for_its_place(form):
    for value in ("swordfish", "Madeup4Test9", "fake0000key1111test", "n0t-Real!x_7"):
        assert redacted(form.format(value)) == form.format(MARK)


@pytest.mark.parametrize("form", RANDOM_VALUE)
def test_a_value_that_is_no_word_is_hidden_for_its_name(form):
    for value in ("hunter2", "Madeup4Test9", "fake0000key1111test", "q8Zr/T2+madeUp0w=="):
        assert redacted(form.format(value)) == form.format(MARK)


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_code_and_prose_survive(text):
    assert redacted(text) == text


def test_private_text_goes_even_if_credentials_stay():
    text = (
        "a <PRIVATE>b\n<private>c</private> d</private> e <private to=x>f</private> TOKEN=abc12345"
    )
    assert Redactor(credentials=False).text(text) == f"a {MARK} e {MARK} TOKEN=abc12345"


@pytest.mark.parametrize(
    "end", ["", "<private>", "</private", "</privat> c", "<\\private>", "\n\nc"]
)
def test_private_text_goes_even_if_its_end_is_missing_or_mistyped(end):
    assert redacted(f"<private> a <private>b{end}") == f"<private> a {MARK}"


def test_a_key_of_json_data_names_its_value():
    data = {"db": {"password": "swordfish", "token_url": "a1b2c3d4", "secret": None}}
    assert Redactor().data(data) == {"db": data["db"] | {"password": MARK}}


@settings(max_examples=300)
@given(st.lists(st.sampled_from(ANY_VALUE + RANDOM_VALUE), min_size=1, max_size=4))
def test_secrets_are_found_among_others_and_redacting_again_changes_nothing(forms):
    once = redacted("\nİ\n".join(form.format("Madeup4Test9") for form in forms))
    assert "Madeup4Test9" not in once
    assert redacted(once) == once
