//! Serde types as TOML 1.0 that reads as if a person had laid it out.

use serde::Serialize;
use toml::{Table, Value};
use toml_writer::{ToTomlKey, ToTomlValue, TomlKeyBuilder, TomlStringBuilder};

/// A list that would pass this column gets a line for each item.
pub const WIDTH: usize = 100;

/// `has_header` says which tables and lists of tables, by the keys that lead to them, are written
/// under headers. All else is written in line.
pub(crate) fn write(
    value: &impl Serialize,
    has_header: fn(&[&str]) -> bool,
) -> Result<String, toml::ser::Error> {
    let mut writer = Writer { text: String::new(), has_header };
    writer.section(&Table::try_from(value)?, &[]);
    Ok(writer.text)
}

struct Writer {
    text: String,
    has_header: fn(&[&str]) -> bool,
}

impl Writer {
    fn section(&mut self, table: &Table, keys: &[&str]) {
        let (sections, lines): (Vec<_>, Vec<_>) =
            table.iter().partition(|(key, value)| self.is_section(keys, key, value));
        for (key, value) in lines {
            self.text += &line(key, value);
        }
        for (key, value) in sections {
            let keys = [keys, &[key]].concat();
            let path = keys.iter().map(|key| name(key)).collect::<Vec<_>>().join(".");
            for item in value.as_array().into_iter().flatten().filter_map(Value::as_table) {
                self.text += &format!("\n[[{path}]]\n");
                self.section(item, &keys);
            }
            if let Value::Table(inner) = value {
                let is_implied =
                    inner.iter().all(|(key, value)| self.is_section(&keys, key, value));
                if inner.is_empty() || !is_implied {
                    self.text += &format!("\n[{path}]\n");
                }
                self.section(inner, &keys);
            }
        }
    }

    fn is_section(&self, keys: &[&str], key: &str, value: &Value) -> bool {
        let is_tables = |items: &Vec<Value>| !items.is_empty() && items.iter().all(Value::is_table);
        (value.is_table() || value.as_array().is_some_and(is_tables))
            && (self.has_header)(&[keys, &[key]].concat())
    }
}

fn line(key: &str, value: &Value) -> String {
    let whole = format!("{} = {}\n", name(key), inline(value));
    match value {
        Value::Array(items) if whole.chars().count() > WIDTH => {
            let items: String = items.iter().map(|item| format!("  {},\n", inline(item))).collect();
            format!("{} = [\n{items}]\n", name(key))
        }
        _ => whole,
    }
}

/// A value on one line.
pub fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => TomlStringBuilder::new(text).as_basic().to_toml_value(),
        // Serde widened it from an `f32`, whose shortest decimal is the one that was meant.
        &Value::Float(float) if f64::from(float as f32) == float => format!("{:?}", float as f32),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Table(table) if !table.is_empty() => {
            let pairs =
                table.iter().map(|(key, value)| format!("{} = {}", name(key), inline(value)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// A key, quoted only if it must be.
pub fn name(key: &str) -> String {
    let key = TomlKeyBuilder::new(key);
    key.as_unquoted().unwrap_or_else(|| key.as_basic()).to_toml_key()
}
