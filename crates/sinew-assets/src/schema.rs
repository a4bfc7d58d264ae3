//! JSON Schemas (draft 7) of the text formats, for completion and checks in editors.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};
use sinew_animator::desc::ControllerDesc;

use crate::ImportSettings;
use crate::script::ScriptDesc;

/// The schema of a controller file.
pub fn controller() -> String {
    let mut schema = generate::<ControllerDesc>("Sinew controller");
    let import = json!({ "$ref": "#/definitions/ImportSettings" });
    schema["properties"]["import"]["additionalProperties"] = import;
    format!("{schema:#}\n")
}

/// The schema of a script file.
pub fn script() -> String {
    format!("{:#}\n", generate::<ScriptDesc>("Sinew script"))
}

fn generate<T: JsonSchema>(title: &str) -> Value {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(drop_nulls));
    let mut generator = settings.into_generator();
    if T::schema_id() == ControllerDesc::schema_id() {
        generator.subschema_for::<ImportSettings>();
    }
    let mut schema = generator.into_root_schema_for::<T>().to_value();
    schema["title"] = title.into();
    schema
}

/// TOML has no null, so editors should not offer one.
fn drop_nulls(schema: &mut schemars::Schema) {
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
    }
    if let Some(Value::Array(forms)) = schema.get_mut("anyOf") {
        forms.retain(|form| form["type"] != "null");
    }
    if schema.get("default") == Some(&Value::Null) {
        schema.remove("default");
    }
}
