//! Finds the sentences in Rust source.

/// What follows one of these is for developers, or is clap's help, which is translated with clap's.
const UNREAD_AFTER: [&str; 7] = [
    "expect(",
    "panic!(",
    "unreachable!(",
    "debug!(",
    "trace!(",
    "reason =",
    "heading =",
];
/// These put a lone word of their caller's in a sentence.
const TAKE_A_WORD: [&str; 4] = ["counted(", "at_most(", "unknown(", "FileError::io("];

/// One line of a string literal.
#[derive(Debug)]
pub(super) struct Literal {
    pub text: String,
    pub needs_translating: bool,
}

/// The literals of `source`, outside its comments and its tests.
pub(super) fn literals(source: &str) -> Vec<Literal> {
    let source = source.replace("\r\n", "\n");
    let mut rest = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let (mut found, mut code) = (Vec::new(), String::new());
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        if rest.starts_with("//") {
            length = rest.find('\n').unwrap_or(rest.len());
        } else if let Some(quote) = ["'\"'", "'\\\"'"].iter().find(|it| rest.starts_with(**it)) {
            length = quote.len();
        } else if next == '"' {
            let text;
            (text, length) = string_at(rest, &code);
            let before = code.trim_end_matches(['r', '#']).trim_end();
            let is_read = !UNREAD_AFTER.iter().any(|it| before.ends_with(it));
            let statement = before.rsplit([';', '{']).next().unwrap();
            let is_word = TAKE_A_WORD.iter().any(|it| statement.contains(it));
            found.extend(text.lines().map(|line| Literal {
                needs_translating: is_read && (is_word || line.contains(' ')) && has_a_word(line),
                text: line.into(),
            }));
            code.clear();
        } else {
            code.push(next);
        }
        rest = &rest[length..];
    }
    found
}

/// The value and the length of the literal whose quote begins `source`.
fn string_at(source: &str, code_before: &str) -> (String, usize) {
    let unmarked = code_before.trim_end_matches('#');
    if unmarked.ends_with('r') {
        let end = format!("\"{}", &code_before[unmarked.len()..]);
        let length = source[1..].find(&end).unwrap();
        return (source[1..][..length].into(), 1 + length + end.len());
    }
    let (mut text, mut rest) = (String::new(), source[1..].chars());
    loop {
        match rest.next().unwrap() {
            '"' => return (text, source.len() - rest.as_str().len()),
            '\\' => match rest.next().unwrap() {
                '\n' => rest = rest.as_str().trim_start().chars(),
                'n' => text.push('\n'),
                other => text.push(other),
            },
            other => text.push(other),
        }
    }
}

fn has_a_word(line: &str) -> bool {
    let gist = gist(line);
    let mut words = gist.split(|it: char| !it.is_ascii_alphabetic());
    words.any(|word| word.len() > 1)
}

/// What a format string and its entry have in common: neither the holes' names, nor the holes and
/// the punctuation at either end.
pub(super) fn gist(format: &str) -> String {
    let format = format.replace("{{", "{").replace("}}", "}");
    let mut pieces = format.split('{');
    let mut gist = pieces.next().unwrap().to_owned();
    for piece in pieces {
        match piece.split_once('}') {
            Some((name, after)) if !name.contains([' ', '"']) => {
                gist.truncate(gist.trim_end_matches("{}").len());
                gist.extend(["{}", after]);
            }
            _ => gist.extend(["{", piece]),
        }
    }
    gist.trim_matches(['{', '}', ' ', ';', ',', '.', ':'])
        .into()
}
