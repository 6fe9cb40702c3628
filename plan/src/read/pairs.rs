//! Keys and values that are kept together in one cell.

use serde_json::Value;

/// The keys and values in `"a"=>"b","c"=>"d"` or `{"a": "b"}`, even if that is cut short. The caller keeps
/// only the keys that it knows.
pub fn pairs(text: &str) -> Vec<(String, String)> {
    if let Ok(Value::Object(tags)) = serde_json::from_str(text) {
        let text = |value: Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };
        return tags
            .into_iter()
            .filter(|it| !it.1.is_null())
            .map(|(key, value)| (key, text(value)))
            .collect();
    }
    // Lists of pairs, and Python's and DuckDB's maps.
    if !text.contains("\"=>") && !text.contains("\" =>") && !text.starts_with("{\"") {
        let parts = text.split(['{', '}', '[', ']', '(', ')', '\'', '"', ',', '=', '>']);
        let parts = Vec::from_iter(
            parts
                .map(|it| it.trim_matches([' ', ':']))
                .filter(|it| !["", "key", "value"].contains(it)),
        );
        return parts
            .array_windows()
            .map(|&[key, value]| (key.to_owned(), value.to_owned()))
            .collect();
    }
    // An escaped quote, which stands for inches, ends nothing.
    let text = text.replace("\\\"", "\u{2033}");
    let parts = Vec::from_iter(text.split('"'));
    let pairs = parts
        .array_windows()
        .filter(|[_, sign, _]| ["=>", ":"].contains(&sign.trim()));
    pairs
        .map(|&[key, _, value]| (key.to_owned(), value.replace('\u{2033}', "\"")))
        .collect()
}
