//! Links whose two ends are in different namespaces.

use super::index::Index;
use super::table::is_cluster_wide;
use super::{BrokenLink, Holds, at_link, name_of};
use crate::field::Field;
use crate::finding::{Finding, Remark, Span};
use crate::object::Object;
use crate::phrases::quoted;
use crate::reason::Reason;

/// One end of a link across namespaces.
#[derive(Debug)]
pub struct End<'a> {
    /// What to report if this end is at fault.
    pub finding: Finding,
    /// The object at this end.
    pub object: &'a Object<'a>,
    /// The namespace that it has or names.
    pub namespace: String,
    /// Where that is written. Without it, the object is in the release's namespace.
    pub written: Option<Span>,
    /// Whether this is the object's own namespace, and not one that it points to.
    pub is_own: bool,
    /// How many objects of the release are in that namespace.
    pub neighbours: usize,
}

impl<'a> End<'a> {
    /// `finding` has only its place so far.
    pub(super) fn new(
        index: &Index<'a>,
        object: &'a Object<'a>,
        namespace: &str,
        finding: Finding,
    ) -> End<'a> {
        let objects = index.objects;
        let is_neighbour =
            |it: &&Object<'_>| !is_cluster_wide(it.kind) && objects.namespace_of(it) == namespace;
        let neighbours = objects.all().iter().filter(is_neighbour).count();
        End {
            finding: finding.about(object),
            object,
            namespace: namespace.to_owned(),
            written: None,
            is_own: true,
            neighbours,
        }
    }

    /// The end whose namespace is in `field`, or would be.
    pub(super) fn at(index: &Index<'a>, object: &'a Object<'a>, field: Field<'a>) -> End<'a> {
        let shown = if field.is_set() { field } else { name_of(object) };
        let mut finding = at_link(Reason::WrongNamespace, shown, String::new());
        // The name is sound, and only marks the place for the namespace.
        if !field.is_set() {
            finding.span = Some(shown.key_span());
        }
        End {
            written: field.is_set().then(|| field.span()),
            is_own: field.path() == "metadata.namespace",
            ..End::new(index, object, field.text_or(index.objects.namespace()), finding)
        }
    }

    fn explain(&mut self, message: String, other: &End<'_>) {
        let id = other.object.id();
        self.finding.message = message;
        self.finding.help = Some(match self.written {
            _ if self.is_own
                && self.object.kind.ends_with("Monitor")
                && other.object.kind != "Secret" =>
            {
                format!("list the namespace of {id} in `namespaceSelector.matchNames`")
            }
            Some(_) if other.written.is_some() => format!("write the namespace as {id} does"),
            Some(_) => format!(
                "{id} goes to the release's namespace: use that here, or give both the same"
            ),
            None => format!("add `metadata.namespace`, written as in {id}"),
        });
        let remark = other
            .finding
            .span
            .map(|span| Remark { span, note: format!("{id} gets its namespace here") });
        self.finding.related.extend(remark);
    }
}

/// `near` looks for `target` in a namespace where it is not.
pub(super) fn crossing<'a>(
    index: &Index<'a>,
    mut near: End<'a>,
    target: &'a Object<'a>,
) -> BrokenLink<'a> {
    let mut far = End::at(index, target, target.root.at("metadata.namespace"));
    let (from, to) = (near.object.id(), target.id());
    let here = match near.finding.confidential {
        true => "another namespace".to_owned(),
        false => format!("the namespace {}", quoted(&near.namespace)),
    };
    let there = quoted(&far.namespace);
    near.explain(format!("{from} looks for {to} in {here}, but that is in {there}"), &far);
    far.explain(
        format!("{to} is in the namespace {there}, but {from} looks for it in {here}"),
        &near,
    );
    let link = BrokenLink::new(near.object, Holds::UnlessUsers, near.finding.clone());
    BrokenLink { ends: Some(Box::new([near, far])), ..link }
}
