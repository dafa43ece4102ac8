//! Whether a policy or a binding applies to a request, and in which version it sees the object.

use crate::admission::contents::{Contents, Stored};
use crate::admission::requests::{CPU_TARGET, Request, cpu_metric};
use crate::field::Field;
use crate::schema::{Resource, Type};
use crate::selector::LabelSelector;
use crate::update::data::{Data, Value};

const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// A request, with what rules ask of it.
pub(super) struct Target<'r, 'a> {
    pub request: &'r Request<'a>,
    pub resource: String,
    pub operation: &'static str,
    /// The other versions in which its kind is served.
    equivalents: Vec<&'a str>,
    /// Its namespace, if that is described.
    pub namespace: Option<Stored<'a>>,
}

pub(super) struct Match<'a> {
    pub version: &'a str,
    /// It is not if it rests on labels of a namespace that is not described.
    pub is_certain: bool,
}

impl<'r, 'a> Target<'r, 'a> {
    pub fn new(request: &'r Request<'a>, contents: &Contents<'_, 'a>) -> Self {
        let (group, minor) = (request.group(), contents.catalog.minor);
        let builtin = Resource::of_kind(request.kind)
            .filter(|it| it.group() == group && it.served.contains(minor));
        let builtin = builtin.filter_map(|it| it.api_version().rsplit('/').next());
        let custom = contents
            .catalog
            .crd(group, request.kind)
            .into_iter()
            .flat_map(|it| it.get("versions").items());
        let versions = builtin.chain(custom.map(|it| it.get("name").text()));
        Target {
            request,
            resource: request.resource(contents).into_owned(),
            operation: if request.old.is_some() { "UPDATE" } else { "CREATE" },
            equivalents: versions.filter(|it| *it != request.version()).collect(),
            namespace: contents.namespace(request.namespace),
        }
    }

    /// `criteria` are a policy's `matchConstraints`, or a binding's `matchResources`.
    pub fn matches(&self, criteria: Field<'a>, operation: &str) -> Option<Match<'a>> {
        let request = self.request;
        let equivalents =
            self.equivalents.iter().filter(|_| criteria.get("matchPolicy").text() != "Exact");
        let version_in = |rules: Field<'a>| {
            let is_named = |version: &&str| {
                rules.items().any(|rule| self.is_named_by(rule, version, operation))
            };
            std::iter::once(request.version()).chain(equivalents.clone().copied()).find(is_named)
        };
        let rules = criteria.get("resourceRules");
        let version = if rules.is_empty() { request.version() } else { version_in(rules)? };
        if version_in(criteria.get("excludeResourceRules")).is_some() {
            return None;
        }
        let selects = |selector: &LabelSelector<'_>, object: &Data<'a>| {
            let labels = object.at("metadata.labels").data;
            selector.matches(|key| Some(labels?.entry(key)?.cursor().text()))
        };
        let objects = LabelSelector::new(criteria.get("objectSelector"));
        request.old.iter().chain([&request.data]).find(|it| selects(&objects, it))?;

        let mut namespaces = LabelSelector::new(criteria.get("namespaceSelector"));
        if request.namespace.is_empty() {
            let is_selected = request.kind != "Namespace" || selects(&namespaces, &request.data);
            return is_selected.then_some(Match { version, is_certain: true });
        }
        let all = namespaces.requirements.len();
        namespaces.requirements.retain(|it| self.namespace.is_some() || it.key == NAME_LABEL);
        let is_selected = namespaces.matches(|key| match key {
            NAME_LABEL => Some(request.namespace),
            _ => self.namespace?.label(key).map(Field::text),
        });
        is_selected.then_some(Match { version, is_certain: namespaces.requirements.len() == all })
    }

    fn is_named_by(&self, rule: Field<'_>, version: &str, operation: &str) -> bool {
        let request = self.request;
        let has = |key, wanted: &str| rule.get(key).strings().any(|it| it == "*" || it == wanted);
        let is_resource =
            |name: &str| ["*", &self.resource].contains(&name.strip_suffix("/*").unwrap_or(name));
        let other_scope = if request.namespace.is_empty() { "Namespaced" } else { "Cluster" };
        let names = rule.get("resourceNames");
        has("apiGroups", request.group())
            && has("operations", operation)
            && has("apiVersions", version)
            && rule.get("resources").strings().any(is_resource)
            && rule.get("scope").text() != other_scope
            && (names.is_empty() || names.strings().any(|name| name == request.name()))
    }

    /// The object in another version of its kind, unless a webhook or unknown code converts it.
    pub fn converted(
        &self,
        object: &Data<'a>,
        version: &str,
        contents: &Contents<'_, 'a>,
    ) -> Option<(Data<'a>, Type<'a>)> {
        let (request, mut object) = (self.request, object.clone());
        let api_version = format!("{}/{version}", request.group());
        let of = match (request.kind, contents.catalog.crd(request.group(), request.kind)) {
            (_, Some(crd)) if crd.at("conversion.strategy").text() != "Webhook" => Type::Any,
            ("HorizontalPodAutoscaler", None) if [request.version(), version].contains(&"v1") => {
                convert_autoscaler(object.at_mut("spec")?, version);
                Type::Builtin(
                    Resource::find(&api_version, request.kind)?.shape(contents.catalog.minor),
                )
            }
            _ => return None,
        };
        object.insert("apiVersion", object.with(Value::text(api_version)));
        Some((object, of))
    }
}

/// Version 1 has a target for CPU in place of metrics.
fn convert_autoscaler(spec: &mut Data<'_>, version: &str) {
    if version == "v1" {
        let metrics =
            spec.at("metrics").items().filter(|it| it.at("resource.name").text() == "cpu");
        let target = metrics
            .filter_map(|it| it.at("resource.target.averageUtilization").data)
            .next()
            .cloned();
        spec.remove("metrics");
        spec.remove("behavior");
        target.into_iter().for_each(|target| spec.insert(CPU_TARGET, target));
    } else if let Some(target) = spec.remove(CPU_TARGET) {
        let metric = target.with(cpu_metric(&target, target.cursor().int().unwrap_or_default()));
        spec.insert("metrics", target.with(Value::List(vec![metric])));
    }
}
