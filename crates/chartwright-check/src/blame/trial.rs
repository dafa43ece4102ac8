//! What the validation would say if a manifest were written otherwise.

use std::cell::Cell;
use std::ops::Range;

use chartwright_kube::schema::Catalog;
use chartwright_kube::{Content, runtime, validate};

use crate::analysis::Texts;
use crate::code::{Code, Severity};
use crate::finding::{Finding, coded};

/// How much text the trials of one check may read. Later findings are blamed without any.
const BUDGET: usize = 8 << 20;

pub(super) struct Trials<'a> {
    texts: &'a Texts,
    catalog: &'a Catalog<'a>,
    budget: Cell<usize>,
}

/// The faults of one manifest.
pub(super) struct Faults {
    /// How many there are at each [`Stage`]. One at an earlier stage hides any at the later ones.
    pub weight: [usize; 4],
    pub all: Vec<Fault>,
    /// The number of entries in the objects and in their maps, such as the files of a ConfigMap.
    pub outline: usize,
    /// The number of scalars at any depth, without nulls.
    pub scalars: usize,
}

/// What stays the same in a finding when its manifest is changed elsewhere.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Fault {
    code: Code,
    field: Option<String>,
}

/// The server finds the kind, then decodes the object, then applies the rules. Then it runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Kind,
    Decoding,
    Rules,
    Runtime,
}

impl<'a> Trials<'a> {
    pub fn new(texts: &'a Texts, catalog: &'a Catalog<'a>) -> Trials<'a> {
        Trials { texts, catalog, budget: Cell::new(BUDGET) }
    }

    /// Takes the cost of reading so many bytes from the budget, if it has that much left.
    pub fn afford(&self, bytes: usize) -> Option<()> {
        self.budget.set(self.budget.get().checked_sub(bytes)?);
        Some(())
    }

    pub fn of_text(&self, text: &[u8]) -> Option<Faults> {
        self.afford(text.len())?;
        Faults::of(text, self.catalog)
    }

    /// The faults of a finding's manifest, if the finding is one of them: placement's are not.
    pub fn beside(&self, finding: &Finding) -> Option<Faults> {
        let text = self.texts.get(finding.span?.input)?.as_str();
        let is_fault = finding.code.severity() != Severity::Note && !finding.code.is_placement();
        is_fault.then(|| self.of_text(text.as_bytes()))?.filter(|it| it.has(finding))
    }

    /// Whether the finding's field would pass with other text in place of some of the manifest's bytes.
    pub fn cures(&self, finding: &Finding, bytes: Range<usize>, replacement: &[u8]) -> bool {
        let trial = || {
            let text = self.texts.get(finding.span?.input)?.as_str().as_bytes();
            self.of_text(&[text.get(..bytes.start)?, replacement, text.get(bytes.end..)?].concat())
        };
        let stays = |fault: &Fault| {
            fault.field == finding.field && (finding.code.is_runtime() || !fault.code.is_runtime())
        };
        trial().is_some_and(|faults| !faults.all.iter().any(stays))
    }
}

impl Faults {
    /// `None` for a text that is not YAML or has no object in it.
    fn of(text: &[u8], catalog: &Catalog<'_>) -> Option<Faults> {
        let content = Content::read(0, str::from_utf8(text).ok()?).ok()?;
        let objects = Some(content.objects()).filter(|objects| !objects.is_empty())?;
        let mut findings =
            Vec::from_iter(validate::objects(&objects, catalog).into_iter().map(coded));
        findings.extend(objects.iter().flat_map(runtime::faults).map(coded));
        findings.retain(|finding| finding.code.severity() != Severity::Note);
        let mut weight = [0; 4];
        findings.iter().for_each(|finding| weight[Stage::of(finding.code) as usize] += 1);
        let sections = objects.iter().flat_map(|object| object.root.entries());
        let outline = sections.map(|(_, section)| 1 + section.len()).sum();
        let fields = objects.iter().flat_map(|object| object.root.descendants());
        let scalars = fields.filter(|it| it.is_present() && !it.is_collection()).count();
        Some(Faults { weight, all: findings.iter().map(Fault::of).collect(), outline, scalars })
    }

    pub fn has(&self, finding: &Finding) -> bool {
        self.all.contains(&Fault::of(finding))
    }

    /// Whether any fault here is not among the `earlier` ones, up to a stage.
    pub fn adds_to(&self, earlier: &Faults, last_stage: Stage) -> bool {
        self.all.iter().any(|it| Stage::of(it.code) <= last_stage && !earlier.all.contains(it))
    }

    /// Whether every fault that is not among the `earlier` ones is a value that does not decode.
    pub fn adds_only_values_to(&self, earlier: &Faults) -> bool {
        let mut added = self.all.iter().filter(|it| !earlier.all.contains(it));
        added.all(|it| {
            matches!(it.code, Code::WrongType | Code::InvalidQuantity | Code::InvalidBase64)
                || it.code.is_runtime()
        })
    }
}

impl Fault {
    pub fn of(finding: &Finding) -> Fault {
        Fault { code: finding.code, field: finding.field.clone() }
    }

    pub fn is_same_but_for_indexes(&self, other: &Fault) -> bool {
        let keys =
            |it: &Fault| Some(it.field.as_ref()?.replace(|it: char| it.is_ascii_digit(), ""));
        self.code == other.code && keys(self) == keys(other)
    }
}

impl Stage {
    pub fn of(code: Code) -> Stage {
        match code {
            Code::NotAnObject | Code::UnservedApi => Stage::Kind,
            Code::UnknownField
            | Code::DuplicateKey
            | Code::WrongType
            | Code::InvalidQuantity
            | Code::InvalidBase64 => Stage::Decoding,
            _ if code.is_runtime() => Stage::Runtime,
            _ => Stage::Rules,
        }
    }
}
