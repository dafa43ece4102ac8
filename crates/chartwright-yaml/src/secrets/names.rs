//! Which keys and variables are named like a secret.

/// These count at the end of a longer word too, as in `PGPASSWORD`.
const SECRET_ENDINGS: &str = "password passwd passphrase secret token credential apikey accesskey \
    privatekey secretkey licensekey dockerconfigjson dockercfg connectionstring";

const SECRET_WORDS: &str = "pass pwd pw cred dsn salt cookie bearer authorization kubeconfig";

/// `key` alone is mostly the key of a map or a label. After one of these it is a secret.
const KINDS_OF_KEY: &str = "access account admin aes api app application auth client crypto \
    decryption deploy enc encrypt encryption fernet gossip gpg hash hmac integration jwt licence \
    license master pgp priv private root rsa secret security server service session shared sign \
    signing ssh ssl storage tls unseal write";

/// Before a secret's word, these make a switch or a reference: `existingSecret`, `usePassword`.
const SWITCHES: &str = "allow automount create disable enable existing generate max min mount \
    num require skip use";

/// These describe a secret, in its own key (`secretName`) or in a key below it (`secret.name`).
const DESCRIPTIONS: &str = "annotation audience create dir directory enable enabled expiration \
    expiry file filename from item kind label length lifetime mode mount name namespace optional \
    path policy provider ref reference second selector size timeout ttl type version";

/// These describe a secret only in its own key: `tokenUrl`, `passwordKey`.
const DESCRIPTIONS_IN_KEY: &str = "age algorithm class command count domain driver duration \
    endpoint engine field format header interval issuer job key limit location manager method \
    period prefix request required review rotation secure store suffix through updater uri url \
    volume";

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
        let word = own[index].as_str();
        let follows = |list| match index.checked_sub(1) {
            Some(before) => is_in(list, &own[before]),
            None => words(parent).last().is_some_and(|it| it != "secret" && is_in(list, it)),
        };
        match word {
            "key" => follows(KINDS_OF_KEY),
            "string" => follows("conn connection"),
            "secret" if index > 0 && follows("pull tls") => false,
            "pass" if follows("proxy") => false,
            "authorization" | "cookie" => index + 1 == own.len(),
            _ if is_misspelt_password(word) => true,
            _ => {
                is_in(SECRET_WORDS, word) || SECRET_ENDINGS.split(' ').any(|it| word.ends_with(it))
            }
        }
    };
    let Some(last) = (0..own.len()).rfind(|&index| is_secret_word(index)) else {
        let describes = own.last().is_some_and(|word| is_in(DESCRIPTIONS, word));
        return if describes { Meaning::Description } else { Meaning::Nothing };
    };
    let describes = |word: &String| is_in(DESCRIPTIONS, word) || is_in(DESCRIPTIONS_IN_KEY, word);
    let is_switch = is_in(SWITCHES, &own[0]) || own[..last].iter().any(|word| word == "existing");
    match is_switch || own[last + 1..].last().is_some_and(describes) {
        true => Meaning::Description,
        false => Meaning::Secret,
    }
}

/// A line with a typing mistake is the likeliest to be quoted.
fn is_misspelt_password(word: &str) -> bool {
    (7..=9).contains(&word.len()) && strsim::osa_distance(word, "password") == 1
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

/// The words of `camelCase`, `UPPER_CASE` or `kebab-case`, in lower case and in the singular.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|it: char| !it.is_ascii_alphabetic()).filter(|run| !run.is_empty()) {
        let is_upper = |at: usize| run.as_bytes().get(at).map(u8::is_ascii_uppercase);
        let starts_word = |&at: &usize| {
            is_upper(at) == Some(true)
                && (is_upper(at - 1) == Some(false) || is_upper(at + 1) == Some(false))
        };
        let mut start = 0;
        for end in (1..run.len()).filter(starts_word).chain([run.len()]) {
            let mut word = run[start..end].to_ascii_lowercase();
            if word.ends_with('s') && !["ss", "tls", "aes"].iter().any(|it| word.ends_with(it)) {
                word.pop();
            }
            words.push(word);
            start = end;
        }
    }
    words
}
