//! Values from the caller's own types.

use chartwright_yaml::{Tree, TreeData};
use serde::Serialize;
use serde_value::Value;

use super::each_node;
use crate::{Error, ErrorKind, Result, Values};

/// From here on a float prints with an exponent, as `1e+06`.
const SMALLEST_WITH_EXPONENT: u64 = 1_000_000;

impl Values {
    /// The values in anything that serialises as a map.
    ///
    /// - A field that is `None` is left out, so the chart's default stays. To delete a default, give
    ///   a null such as `serde_json::Value::Null`.
    /// - Numbers become floats, as in a values file. An integer of a million or more stays one, as
    ///   under `--set`, since a float of that size prints as `1.00068e+09`.
    ///
    /// ```
    /// #[derive(serde::Serialize)]
    /// struct Spec {
    ///     user: u32,
    ///     zone: Option<String>,
    /// }
    ///
    /// let values = chartwright::Values::from_serialize(&Spec { user: 1000680000, zone: None })?;
    /// assert!(values.get("zone").is_none());
    /// assert_eq!(chartwright::render_text("{{ .Values.user }}", values)?, "1000680000");
    /// # Ok::<(), chartwright::Error>(())
    /// ```
    pub fn from_serialize(values: &(impl Serialize + ?Sized)) -> Result<Self> {
        let refuse = |cause: String| Error::new(ErrorKind::Values, cause);
        // Unlike JSON, this form tells `None` from a null.
        let mut value = serde_value::to_value(values).map_err(|it| refuse(it.to_string()))?;
        drop_unset_fields(&mut value);
        let mut tree = Tree::from_serialize(&value).map_err(|it| refuse(it.to_string()))?;
        each_node([&mut tree], |node| match node.data {
            TreeData::Int(number) if number.unsigned_abs() < SMALLEST_WITH_EXPONENT => {
                node.data = TreeData::Float(number as f64);
            }
            _ => {}
        });
        Self::new().tree("values", [], tree)
    }
}

fn drop_unset_fields(root: &mut Value) {
    let mut pending = vec![root];
    while let Some(value) = pending.pop() {
        match value {
            Value::Map(fields) => {
                fields.retain(|_, field| *field != Value::Option(None));
                pending.extend(fields.values_mut());
            }
            Value::Seq(items) => pending.extend(items),
            Value::Option(Some(inner)) | Value::Newtype(inner) => pending.push(inner),
            _ => {}
        }
    }
}
