//! Finds and runs kustomize, and keeps its answers.

use std::collections::BTreeMap;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Once, OnceLock};
use std::time::Duration;
use std::{env, fs};

use chartwright::internal::real_path;
use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};

/// Each program, the preferred first, with its subcommand.
const PROGRAMS: [(&str, &str); 2] = [("kustomize", "build"), ("kubectl", "kustomize")];
const LONGEST_KEPT: Duration = Duration::from_secs(30 * 24 * 3600);

/// The files of a build, by their paths in the temporary folder.
pub(super) type Staged = BTreeMap<PathBuf, Arc<[u8]>>;

/// The installed kustomize.
#[derive(Clone, Debug, Default)]
pub struct Kustomize {
    cache: Option<PathBuf>,
}

pub(super) enum Error {
    NotInstalled,
    Io(io::Error),
    /// What kustomize said, with paths from the artifact's root.
    Refused(String),
}

struct Program {
    path: PathBuf,
    subcommand: &'static str,
    /// Tells one version from another, without starting it.
    identity: String,
}

impl Kustomize {
    /// With a `cache` folder, a build whose files have not changed is not run again.
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self { cache }
    }

    pub(super) fn is_available(&self) -> bool {
        Program::installed().is_some()
    }

    pub(super) fn output(&self, staged: &Staged, folder: &Path) -> Result<Vec<u8>, Error> {
        let program = Program::installed().ok_or(Error::NotInstalled)?;
        let Some(cache) = &self.cache else { return program.run(staged, folder) };
        let entry = cache.join(program.key(staged, folder));
        if let Ok(output) = fs::read(&entry) {
            return Ok(output);
        }
        let output = program.run(staged, folder)?;
        // A cache that cannot be written only costs time.
        keep(cache, &entry, &output).ok();
        Ok(output)
    }
}

impl Program {
    fn installed() -> Option<&'static Program> {
        static FOUND: OnceLock<Option<Program>> = OnceLock::new();
        FOUND.get_or_init(|| PROGRAMS.into_iter().find_map(Program::on_path)).as_ref()
    }

    /// A relative entry of `PATH` could lead into the repository, which may be a stranger's.
    fn on_path((name, subcommand): (&str, &'static str)) -> Option<Program> {
        let folders = env::var_os("PATH")?;
        env::split_paths(&folders).filter(|folder| folder.is_absolute()).find_map(|folder| {
            let path = folder.join(name).with_extension(env::consts::EXE_EXTENSION);
            let file = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
            let identity = format!("{path:?} {} {:?}", file.len(), file.modified().ok());
            Some(Program { path, subcommand, identity })
        })
    }

    fn key(&self, staged: &Staged, folder: &Path) -> String {
        let mut hash = Sha256::new();
        let files = staged.iter().flat_map(|(path, it)| [path.as_os_str().as_encoded_bytes(), it]);
        let settings = [self.identity.as_bytes(), folder.as_os_str().as_encoded_bytes()];
        for part in settings.into_iter().chain(files) {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        HEXLOWER.encode(&hash.finalize())
    }

    fn run(&self, staged: &Staged, folder: &Path) -> Result<Vec<u8>, Error> {
        let temporary = tempfile::Builder::new().prefix("chartwright-").tempdir()?;
        let root = real_path(temporary.path()).join("source");
        let mut folders = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders.recursive(true);
        for (path, text) in staged {
            let path = root.join(path);
            folders.create(path.parent().unwrap_or(&root))?;
            fs::write(path, text)?;
        }
        let mut command = Command::new(&self.path);
        command.arg(self.subcommand).arg(root.join(folder));
        // As in Flux, a kustomization may read files outside its own folder.
        command.arg("--load-restrictor=LoadRestrictionsNone");
        // Some builds of kubectl ask the current cluster for its version first.
        command.env("KUBECONFIG", temporary.path().join("none"));
        command.env_remove("KUSTOMIZE_ENABLE_MANAGEDBY_LABEL");
        let output = command.output()?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let (said, root) = (String::from_utf8_lossy(&output.stderr), root.display().to_string());
        Err(Error::Refused(said.replace(&format!("{root}/"), "").replace(&root, ".")))
    }
}

/// The output may hold Secrets. Only its owner can read a temporary file.
fn keep(cache: &Path, entry: &Path, output: &[u8]) -> io::Result<()> {
    static PRUNED: Once = Once::new();
    fs::create_dir_all(cache)?;
    PRUNED.call_once(|| remove_old_entries(cache));
    let mut file = tempfile::NamedTempFile::new_in(cache)?;
    file.write_all(output)?;
    file.persist(entry).map(drop).map_err(|failure| failure.error)
}

fn remove_old_entries(cache: &Path) {
    for entry in fs::read_dir(cache).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|it| it.modified()).map(|it| it.elapsed());
        if matches!(age, Ok(Ok(age)) if age > LONGEST_KEPT) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
