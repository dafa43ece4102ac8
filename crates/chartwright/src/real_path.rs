//! Where a path really leads, so that two spellings of one place compare equal.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// Linux gives up at the same number.
const MAX_LINKS: usize = 40;

/// Walks `path` from the real folder `start` as the system does, following links, and returns the
/// place where it ends. `visit` sees every entry on the way. What does not exist is taken as written.
pub(crate) fn walk(start: &Path, path: &Path, visit: &mut dyn FnMut(&Path)) -> io::Result<PathBuf> {
    let mut place = start.to_owned();
    advance(&mut place, path, &mut 0, visit)?;
    Ok(place)
}

fn advance(
    place: &mut PathBuf,
    path: &Path,
    links: &mut usize,
    visit: &mut dyn FnMut(&Path),
) -> io::Result<()> {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(place.pop()),
            Component::Prefix(_) | Component::RootDir => place.push(part),
            Component::Normal(name) => {
                place.push(name);
                visit(place);
                if let Ok(target) = fs::read_link(&place) {
                    *links += 1;
                    if *links > MAX_LINKS {
                        return Err(io::Error::other("too many levels of symbolic links"));
                    }
                    place.pop();
                    advance(place, &target, links, visit)?;
                }
            }
        }
    }
    Ok(())
}

/// Like [`fs::canonicalize`], but the path need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = fs::canonicalize(path) {
        return real;
    }
    let start = fs::canonicalize(".").unwrap_or_default();
    let place = walk(&start, path, &mut |_| {}).unwrap_or_else(|_| start.join(path));
    // The part that exists gets the system's own spelling, in case it ignores letter case.
    let respelt = place.ancestors().find_map(|known| {
        let mut real = fs::canonicalize(known).ok()?;
        real.extend(place.strip_prefix(known).ok()?);
        Some(real)
    });
    respelt.unwrap_or(place)
}
