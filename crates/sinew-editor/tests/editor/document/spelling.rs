//! Writes one controller in any of the ways that TOML allows.

use fastrand::Rng;
use toml::{Table, Value};

pub(super) struct Speller<'a> {
    random: &'a mut Rng,
    comments: usize,
}

impl Speller<'_> {
    /// Each comment has a number of its own.
    pub(super) fn spell(text: &str, random: &mut Rng) -> String {
        let mut speller = Speller { random, comments: 0 };
        let text = format!("# About the file\n{}", speller.section(&text.parse().unwrap(), ""));
        let text = if random.bool() { text.trim_end() } else { &text };
        text.replace('\n', if random.bool() { "\r\n" } else { "\n" })
    }

    fn comment(&mut self, before: &str, after: &str) -> String {
        self.comments += 1;
        let comment = format!("{before}# note, [{}] = {{é}}{after}", self.comments);
        if self.random.u8(..4) == 0 { comment } else { String::new() }
    }

    fn key(&mut self, name: &str) -> String {
        match self.random.u8(..8) {
            0 => format!("'{name}'"),
            2.. if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => name.into(),
            _ => format!("\"{name}\""),
        }
    }

    /// The members of a table are all lines or all sections, so that they keep their order.
    fn section(&mut self, table: &Table, path: &str) -> String {
        let (mut lines, mut sections) = (String::new(), String::new());
        let are_alike = table.values().all(Value::is_table).then(|| self.random.bool());
        for (name, value) in table {
            let key = self.key(name);
            let inner = format!("{path}{key}.");
            let is_parameter = path.contains("parameters");
            let has_header = !is_parameter && are_alike.unwrap_or_else(|| self.random.bool());
            match value {
                Value::Table(table) if has_header => {
                    let body = self.section(table, &inner);
                    if !body.starts_with("\n\n") || self.random.bool() {
                        sections += &self.header(&format!("[{path}{key}]"));
                    }
                    sections += &body;
                }
                Value::Array(items) if has_header && items.first().is_some_and(Value::is_table) => {
                    for item in items {
                        sections += &self.header(&format!("[[ {path}{key} ]]"));
                        sections += &self.section(item.as_table().unwrap(), &inner);
                    }
                }
                _ => {
                    for pair in self.pairs(key, value, true) {
                        let indent = if self.random.u8(..4) == 0 { "\t" } else { "" };
                        lines += &format!(
                            "{}{indent}{pair}{}\n",
                            self.comment("", "\n"),
                            self.comment(" ", "")
                        );
                    }
                }
            }
        }
        lines + &sections
    }

    fn header(&mut self, header: &str) -> String {
        format!("\n\n{}{header}{}\n", self.comment("", "\n"), self.comment(" ", ""))
    }

    fn pairs(&mut self, key: String, value: &Value, may_be_tall: bool) -> Vec<String> {
        match value {
            Value::Table(table) if !table.is_empty() && self.random.bool() => {
                let each = table.iter().flat_map(|(name, value)| {
                    let dot = if self.random.u8(..8) == 0 { " . " } else { "." };
                    let key = format!("{key}{dot}{}", self.key(name));
                    self.pairs(key, value, may_be_tall)
                });
                each.collect()
            }
            _ => {
                let equals = if self.random.u8(..4) == 0 { "=" } else { " = " };
                vec![format!("{key}{equals}{}", self.value(value, may_be_tall))]
            }
        }
    }

    fn value(&mut self, value: &Value, may_be_tall: bool) -> String {
        let is_tall = may_be_tall && self.random.u8(..3) == 0;
        let (members, [open, close]): (Vec<String>, _) = match value {
            Value::Array(items) => {
                (items.iter().map(|item| self.value(item, is_tall)).collect(), ['[', ']'])
            }
            Value::Table(table) => {
                let each = table.iter().flat_map(|(name, value)| {
                    let key = self.key(name);
                    self.pairs(key, value, is_tall)
                });
                (each.collect(), ['{', '}'])
            }
            Value::String(text) if self.random.u8(..6) == 0 => {
                return format!("\"\"\"\n{text}\"\"\"");
            }
            other => return other.to_string(),
        };
        if !is_tall {
            return format!(
                "{open}{}{close}",
                members.join(if self.random.bool() { ", " } else { "," })
            );
        }
        let (mut text, leads) =
            (format!("{open}{}\n", self.comment(" ", "")), self.random.u8(..6) == 0);
        for (index, member) in members.iter().enumerate() {
            let before = if leads && index > 0 { ", " } else { "  " };
            let has_comma = !leads && (index + 1 < members.len() || self.random.bool());
            let (above, beside) = (self.comment("  ", "\n"), self.comment(" ", ""));
            text +=
                &format!("{above}{before}{member}{}{beside}\n", if has_comma { "," } else { "" });
        }
        format!("{text}{close}")
    }
}
