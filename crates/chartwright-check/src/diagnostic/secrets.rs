//! Takes secrets out of findings. A rule knows the field that it quotes, and not where the field's
//! value came from.

use chartwright_yaml::secrets::SecretValues;

use super::{Diagnostic, Excerpt};
use crate::code::Code;

impl Diagnostic {
    /// A reading of branches that did not run quotes only templates and keys, as does a finding
    /// about a key of the defaults.
    pub(crate) fn may_quote_values(&self) -> bool {
        !self.is_failure && !self.is_latent() && self.code != Code::UnusedDefault
    }

    pub(crate) fn hide_secrets(&mut self, secrets: &SecretValues) {
        // The error of a render is masked already, with more knowledge.
        if self.is_failure {
            return;
        }
        let remarks = self.related.iter_mut().map(|related| &mut related.note);
        let optional = [&mut self.help, &mut self.label, &mut self.object, &mut self.field];
        let texts = optional.into_iter().flatten().chain(&mut self.notes).chain(remarks);
        for text in texts.chain([&mut self.message]) {
            *text = secrets.mask(text);
        }
        let places = self.related.iter_mut().map(|related| &mut related.location);
        for place in places.chain(&mut self.location) {
            if let Some(Excerpt { text, underline }) = &mut place.excerpt {
                let found = secrets.find_known(text);
                (*text, *underline) =
                    found.excerpt(text.as_bytes(), 0..text.len(), underline.clone());
            }
        }
        self.consequences.iter_mut().for_each(|it| it.hide_secrets(secrets));
    }
}
