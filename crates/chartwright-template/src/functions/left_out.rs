//! The functions of Cargo features that are off. A chart that names one parses, and a call fails.

use crate::{Error, Function};

macro_rules! left_out {
    ($feature:literal: $($name:literal)*) => {
        &[$(Function::new($name, |_| Err(needs($feature)))),*]
    };
}

#[cfg(any(test, not(feature = "crypto")))]
pub(super) static CRYPTO: &[&[Function]] = &[left_out!("crypto":
    "genPrivateKey" "buildCustomCert" "genCA" "genCAWithKey" "genSelfSignedCert"
    "genSelfSignedCertWithKey" "genSignedCert" "genSignedCertWithKey"
    "encryptAES" "decryptAES" "bcrypt" "htpasswd" "derivePassword"
)];

#[cfg(any(test, not(feature = "toml")))]
pub(super) static TOML: &[Function] = left_out!("toml": "fromToml");

fn needs(feature: &str) -> Error {
    Error::new(format!("this program was built without the Cargo feature `{feature}`"))
        .with_help(format!("add `features = [\"{feature}\"]` to its dependency on chartwright"))
}

#[test]
fn every_function_of_a_feature_is_listed() {
    let names = |families: &[&[Function]]| {
        Vec::from_iter(families.iter().flat_map(|it| it.iter().map(Function::name)))
    };
    assert_eq!(names(CRYPTO), names(super::libraries::CRYPTO));
    assert_eq!(names(&[TOML]), names(&[super::serialization::FROM_TOML]));
}
