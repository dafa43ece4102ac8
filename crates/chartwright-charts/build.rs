//! Packs each chart into an archive for the library to embed.
//!
//! With `chartwright` as a build dependency, every user would compile it twice. A test holds these
//! archives to the files that it would pack.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{Builder, HeaderMode};

fn main() -> io::Result<()> {
    // `cargo package` follows the link `charts`. Git on Windows may check it out as a plain file.
    let link = Path::new("charts");
    let charts = if link.is_dir() { link } else { Path::new("../../charts") };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed={}", charts.display());
    for name in ["consul", "catalog"] {
        let file = File::create(out.join(name).with_extension("tgz"))?;
        let mut archive = Builder::new(GzEncoder::new(file, Compression::best()));
        archive.mode(HeaderMode::Deterministic);
        append(&mut archive, charts, Path::new(name))?;
        archive.into_inner()?.finish()?;
    }
    Ok(())
}

/// Adds a file, or a folder's files in order of name. Test suites stay out.
fn append(archive: &mut Builder<impl io::Write>, charts: &Path, name: &Path) -> io::Result<()> {
    let path = charts.join(name);
    if !path.is_dir() {
        return archive.append_path_with_name(path, name);
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name()));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| entry != "tests");
    entries.sort();
    entries.iter().try_for_each(|entry| append(archive, charts, &name.join(entry)))
}
