//! `-f` and the `--set` family.

use std::io;

use chartwright::{HelmVersion, Limits, Values};

use super::comma_list::CommaList;

// The flags that give values. They apply in this order, wherever they stand.
#[allow(rustdoc::broken_intra_doc_links, reason = "the comments are help, with brackets in it")]
#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Values (applied in this order)")]
pub struct ValuesFlags {
    /// A YAML file of values, or its URL; `-` is standard input
    #[arg(short = 'f', long = "values", value_name = "FILE")]
    files: Vec<CommaList>,

    /// Values as JSON: a.b=[1,2],c={"d":null}
    #[arg(long, value_name = "KEY=JSON")]
    set_json: Vec<String>,

    /// Values, with booleans, null and integers recognised: a.b[0]=1,c={x,y}
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,

    /// Values that stay text: tag=1.10
    #[arg(long, value_name = "KEY=TEXT")]
    set_string: Vec<String>,

    /// Values that are the content of files: tls.cert=cert.pem
    #[arg(long, value_name = "KEY=FILE")]
    set_file: Vec<String>,

    /// One value, with no escapes and no meaning for commas
    #[arg(long, value_name = "KEY=TEXT")]
    set_literal: Vec<String>,
}

impl ValuesFlags {
    /// The arguments of `-f`.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        CommaList::items(&self.files)
    }

    /// `read` turns the argument that names a file into its content.
    pub fn read(
        &self,
        helm: HelmVersion,
        limits: Limits,
        read: impl Fn(&str) -> anyhow::Result<Vec<u8>>,
    ) -> anyhow::Result<Values> {
        let mut values = Values::new().helm_version(helm).limits(limits);
        for file in self.files() {
            let name = chartwright_repo::redact(if file == "-" { "<stdin>" } else { file });
            values = values.yaml(name, read(file)?)?;
        }
        let set_file = |values: Values, flag: &str| {
            values.set_file_with(flag, |file| {
                read(file).map_err(|error| io::Error::other(error.root_cause().to_string()))
            })
        };
        let values = apply(values, &self.set_json, Values::set_json)?;
        let values = apply(values, &self.set, Values::set)?;
        let values = apply(values, &self.set_string, Values::set_string)?;
        let values = apply(values, &self.set_file, set_file)?;
        Ok(apply(values, &self.set_literal, Values::set_literal)?)
    }
}

fn apply(
    values: Values,
    flags: &[String],
    set: impl Fn(Values, &str) -> chartwright::Result<Values>,
) -> chartwright::Result<Values> {
    flags.iter().map(String::as_str).try_fold(values, set)
}

// The same for the old side of `render diff`.
#[derive(clap::Args)]
#[command(next_help_heading = OldValuesFlags::HEADING)]
pub struct OldValuesFlags {
    /// A file of the values that OLD was installed with [default: the same values as NEW]
    #[arg(long, value_name = "FILE")]
    old_values: Vec<CommaList>,

    /// The same as --set gives them; so too --old-set-json, -string, -file and -literal
    #[arg(long, value_name = "KEY=VALUE")]
    old_set: Vec<String>,

    #[arg(long, hide = true)]
    old_set_json: Vec<String>,
    #[arg(long, hide = true)]
    old_set_string: Vec<String>,
    #[arg(long, hide = true)]
    old_set_file: Vec<String>,
    #[arg(long, hide = true)]
    old_set_literal: Vec<String>,
}

impl OldValuesFlags {
    pub const HEADING: &str = "The old side";

    /// `None` if no flag is given.
    pub fn given(&self) -> Option<ValuesFlags> {
        let flags = ValuesFlags {
            files: self.old_values.clone(),
            set_json: self.old_set_json.clone(),
            set: self.old_set.clone(),
            set_string: self.old_set_string.clone(),
            set_file: self.old_set_file.clone(),
            set_literal: self.old_set_literal.clone(),
        };
        let sets =
            [&flags.set_json, &flags.set, &flags.set_string, &flags.set_file, &flags.set_literal];
        (!flags.files.is_empty() || sets.iter().any(|it| !it.is_empty())).then_some(flags)
    }
}
