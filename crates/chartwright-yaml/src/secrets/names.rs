//! Which keys and variables are named like a secret.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashSet;

/// These count at the end of a longer word too, as in `PGPASSWORD`.
const SECRET_ENDINGS: [&str; 14] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "apikey",
    "accesskey",
    "privatekey",
    "secretkey",
    "licensekey",
    "dockerconfigjson",
    "dockercfg",
    "connectionstring",
];

static SECRET_WORDS: Words =
    Words::new("pass pwd pw cred dsn salt cookie bearer authorization kubeconfig");

/// `key` alone is mostly the key of a map or a label. After one of these it is a secret.
static KINDS_OF_KEY: Words = Words::new(
    "access account admin aes api app application auth client crypto \
    decryption deploy enc encrypt encryption fernet gossip gpg hash hmac integration jwt licence \
    license master pgp priv private root rsa secret security server service session shared sign \
    signing ssh ssl storage tls unseal write",
);

/// Before a secret's word, these make a switch or a reference: `existingSecret`, `usePassword`.
static SWITCHES: Words = Words::new(
    "allow automount create disable enable existing generate max min mount \
    num require skip use",
);

/// These describe a secret, in its own key (`secretName`) or in a key below it (`secret.name`).
static DESCRIPTIONS: Words = Words::new(
    "annotation audience create dir directory enable enabled expiration \
    expiry file filename from item kind label length lifetime mode mount name namespace optional \
    path policy provider ref reference second selector size timeout ttl type version",
);

/// These describe a secret only in its own key: `tokenUrl`, `passwordKey`.
static DESCRIPTIONS_IN_KEY: Words = Words::new(
    "age algorithm class command count domain driver duration \
    endpoint engine field format header interval issuer job key limit location manager method \
    period prefix request required review rotation secure store suffix through updater uri url \
    volume",
);

/// Words with spaces between them. Every key of a release's values is looked up in several.
struct Words(&'static str, OnceLock<HashSet<&'static str>>);

impl Words {
    const fn new(list: &'static str) -> Words {
        Words(list, OnceLock::new())
    }

    fn has(&self, word: &str) -> bool {
        self.1.get_or_init(|| self.0.split(' ').collect()).contains(word)
    }
}

/// What a key says of its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Secret,
    /// The value is about a secret and is none, even below a key such as `credentials`.
    Description,
    Nothing,
}

/// Whether a key, a variable or a flag of this name holds a secret, as `dbPassword` and
/// `API_KEY_PROD` do, and `secretName`, `existingSecret` and `tokenTTL` do not.
pub fn is_secret_name(name: &str) -> bool {
    meaning("", name) == Meaning::Secret
}

/// `parent` is the key above, which tells `tls.key` from `tolerations.key`.
pub(super) fn meaning(parent: &str, key: &str) -> Meaning {
    let own = words(key);
    let is_secret_word = |index: usize| {
        let word = &*own[index];
        let follows = |is_one: fn(&str) -> bool| match index.checked_sub(1) {
            Some(before) => is_one(&own[before]),
            None => words(parent).last().is_some_and(|it| it != "secret" && is_one(it)),
        };
        match word {
            "key" => follows(|it| KINDS_OF_KEY.has(it)),
            "string" => follows(|it| matches!(it, "conn" | "connection")),
            "secret" if index > 0 && follows(|it| matches!(it, "pull" | "tls")) => false,
            "pass" if follows(|it| it == "proxy") => false,
            "authorization" | "cookie" => index + 1 == own.len(),
            _ if is_misspelt_password(word) => true,
            _ => SECRET_WORDS.has(word) || SECRET_ENDINGS.iter().any(|it| word.ends_with(it)),
        }
    };
    let Some(last) = (0..own.len()).rfind(|&index| is_secret_word(index)) else {
        let describes = own.last().is_some_and(|word| DESCRIPTIONS.has(word));
        return if describes { Meaning::Description } else { Meaning::Nothing };
    };
    let describes = |word: &Cow<'_, str>| DESCRIPTIONS.has(word) || DESCRIPTIONS_IN_KEY.has(word);
    let is_switch = SWITCHES.has(&own[0]) || own[..last].iter().any(|word| word == "existing");
    match is_switch || own[last + 1..].last().is_some_and(describes) {
        true => Meaning::Description,
        false => Meaning::Secret,
    }
}

/// A line with a typing mistake is the likeliest to be quoted.
fn is_misspelt_password(word: &str) -> bool {
    // One edit leaves either its start or its end alone.
    let is_near = word.starts_with("pas") || word.ends_with("ord");
    is_near && (7..=9).contains(&word.len()) && strsim::osa_distance(word, "password") == 1
}

/// The words of `camelCase`, `UPPER_CASE` or `kebab-case`, in lower case and in the singular.
fn words(name: &str) -> Vec<Cow<'_, str>> {
    let mut words = Vec::new();
    for run in name.split(|it: char| !it.is_ascii_alphabetic()).filter(|run| !run.is_empty()) {
        let is_upper = |at: usize| run.as_bytes().get(at).map(u8::is_ascii_uppercase);
        let starts_word = |&at: &usize| {
            is_upper(at) == Some(true)
                && (is_upper(at - 1) == Some(false) || is_upper(at + 1) == Some(false))
        };
        let mut start = 0;
        for end in (1..run.len()).filter(starts_word).chain([run.len()]) {
            words.push(singular(&run[start..end]));
            start = end;
        }
    }
    words
}

/// Also in lower case.
fn singular(word: &str) -> Cow<'_, str> {
    let mut word = match word.bytes().any(|it| it.is_ascii_uppercase()) {
        true => Cow::Owned(word.to_ascii_lowercase()),
        false => Cow::Borrowed(word),
    };
    if word.ends_with('s') && !["ss", "tls", "aes"].iter().any(|it| word.ends_with(it)) {
        word.to_mut().pop();
    }
    word
}
