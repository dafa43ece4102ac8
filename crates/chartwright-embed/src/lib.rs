//! Embeds a Helm chart's folder in a Rust program, for `chartwright` to render.

use std::path::Path;
use std::{env, path};

use chartwright::Chart;
use proc_macro::TokenStream;
use quote::quote;
use syn::{LitStr, parse_macro_input};

/// Embeds the chart in a folder, named from the crate's `Cargo.toml`. It gives a
/// `chartwright::Result<Chart>`.
///
/// ```
/// let chart = chartwright_embed::include_chart!("../../charts/consul")?;
/// assert_eq!(chart.name(), "consul");
/// # Ok::<(), chartwright::Error>(())
/// ```
///
/// The chart is loaded while the program is compiled, so what `.helmignore` names stays out of the
/// program, and a folder that is no chart, or lacks a dependency, is an error of the compiler.
///
/// ```compile_fail
/// let chart = chartwright_embed::include_chart!("src");
/// ```
///
/// Cargo builds the program again when one of the files changes. It notices a new file only if
/// `build.rs` prints `cargo::rerun-if-changed=FOLDER`.
#[proc_macro]
pub fn include_chart(input: TokenStream) -> TokenStream {
    let folder = parse_macro_input!(input as LitStr);
    match files(&folder.value()) {
        Ok(files) => {
            let files = files
                .iter()
                .map(|(name, path)| quote!((#name, ::core::include_bytes!(#path).as_slice())));
            quote!(::chartwright::Chart::from_files([#(#files),*])).into()
        }
        Err(error) => syn::Error::new(folder.span(), error).into_compile_error().into(),
    }
}

/// The name of each file in the chart, and its whole path.
fn files(folder: &str) -> Result<Vec<(String, String)>, Box<dyn std::error::Error>> {
    let folder = path::absolute(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(folder))?;
    if folder.is_file() {
        return Err(
            "give a folder; for an archive, write `Chart::from_archive(include_bytes!(…))`".into(),
        );
    }
    let chart = Chart::load(&folder)?;
    chart.check_dependencies()?;
    let path_of = |name: &str| folder.join(name).display().to_string();
    Ok(chart.files().map(|file| (file.name().to_owned(), path_of(file.name()))).collect())
}
