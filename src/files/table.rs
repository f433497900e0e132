//! Reads rows and columns as spreadsheets, PowerShell and people write them.

use std::borrow::Cow;

use super::point::{parse_coordinate, to_ascii_forms};
use super::{at_line, limits};
use crate::say::{self, Problem, ensure, fail};

/// How many lines are looked at to find the delimiter.
const SAMPLE_LINES: usize = 200;
/// No more columns than this are named as unused, since a damaged file may have any number.
const MOST_COLUMNS_TOLD: usize = 50;

/// Part of a table that is not read. The user is always told.
#[derive(Debug)]
pub(crate) enum LeftOut {
    Heading(TableRow),
    AboveHeader(TableRow),
    Comment(TableRow),
    Total(TableRow),
    Column { number: usize, heading: String },
}

#[derive(Debug)]
pub(crate) enum TableFault {
    TooLarge,
    OpenQuote,
    AmbiguousNumber { column: &'static str, cell: String },
    NotACoordinate { column: &'static str, cell: String },
    NoQueries,
    QueryWidth { found: usize, wanted: usize },
    ScenarioWidth { found: usize, wanted: usize },
}

/// The rows of a file that hold anything.
pub(crate) struct Table {
    pub rows: Vec<TableRow>,
    comments: Vec<TableRow>,
    /// The decimal mark, if the file leaves no doubt of it.
    decimal_mark: Option<char>,
}

/// One row, with each cell trimmed and no empty cells at its end.
#[derive(Clone, Debug)]
pub(crate) struct TableRow {
    pub line: usize,
    pub cells: Vec<Box<str>>,
}

impl TableRow {
    /// The cell in `column`, which is empty if the row is shorter.
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// Whether it is a comment, or the fence round a table pasted from Markdown.
    fn is_comment(&self) -> bool {
        match (self.cell(0), self.cells.len()) {
            (only, 1) => only.starts_with('#') || only.starts_with("```"),
            // A name such as "#1" is data.
            (first, _) => first == "#" || first.starts_with("# "),
        }
    }

    fn has_numbers(&self) -> bool {
        self.cells.iter().any(|cell| is_number(cell))
    }
}

/// A row that may be the header, and which of its columns have been asked for.
pub(crate) struct Header {
    /// Without their case, punctuation and units.
    headings: Vec<String>,
    used: Vec<usize>,
}

impl Header {
    fn of(row: &TableRow) -> Self {
        let plain = |cell: &str| {
            let heading = to_ascii_forms(cell).to_lowercase();
            let name = heading.split(['(', '[']).next().unwrap_or_default();
            name.chars().filter(|it| it.is_alphanumeric()).collect()
        };
        Self {
            headings: row.cells.iter().map(|cell| plain(cell)).collect(),
            used: Vec::new(),
        }
    }

    pub(crate) fn width(&self) -> usize {
        self.headings.len()
    }

    /// The column with the first of `names` that is a heading.
    pub(crate) fn column(&mut self, names: &[&str]) -> Option<usize> {
        let headed = |name: &&str| self.headings.iter().position(|it| it == name);
        let column = names.iter().find_map(headed);
        self.used.extend(column);
        column
    }

    /// The column of the coordinate `x`, `y` or `z`.
    pub(crate) fn axis(&mut self, axis: &str) -> Option<usize> {
        let heights = [
            "height",
            "elevation",
            "altitude",
            "高度",
            "高程",
            "海拔",
            "高",
        ];
        (self.column(&[axis, &format!("{axis}坐标"), &format!("坐标{axis}")]))
            .or_else(|| self.column(if axis == "y" { &heights } else { &[] }))
    }
}

impl Table {
    /// Splits `text` at its commas, semicolons, tabs, bars or spaces.
    pub(crate) fn parse(text: &str) -> Result<Self, Problem> {
        let delimiter = guess_delimiter(text);
        let text = match delimiter {
            b',' if !text.contains(',') => Cow::Owned(text.replace('，', ",")),
            _ => Cow::Borrowed(text),
        };
        check_size(&text, delimiter)?;
        let (comments, rows): (Vec<_>, Vec<_>) =
            (split(&text, delimiter)?.into_iter()).partition(TableRow::is_comment);
        let is_like_data = |row: &&TableRow| {
            delimiter != b' ' && has_a_point(row.cells.iter().map(|cell| &**cell))
        };
        if let Some(row) = comments.iter().find(is_like_data) {
            say::warn(LeftOut::Comment(row.clone()));
        }
        let uses = |mark| {
            let mut cells = rows.iter().flat_map(|row| &row.cells);
            cells.any(|cell| cell.contains(mark) && sure_decimal_mark(&digits(cell)) == Some(mark))
        };
        let decimal_mark = match (uses(','), uses('.')) {
            (true, false) => Some(','),
            (_, true) => Some('.'),
            (false, false) => None,
        };
        Ok(Self {
            rows,
            comments,
            decimal_mark,
        })
    }

    /// Whether a row near the top has a heading for each of `axes`.
    pub(crate) fn has_axes(&self, axes: &[&str]) -> bool {
        let mut headers = self.rows.iter().take(SAMPLE_LINES).map(Header::of);
        headers.any(|mut header| axes.iter().all(|axis| header.axis(axis).is_some()))
    }

    /// What `read` makes of the first row that it takes for a header, and the data below that.
    /// What is left out is told, but for a title.
    pub(crate) fn below_header<T>(
        &self,
        read: impl Fn(&mut Header) -> Option<T>,
    ) -> Option<(T, Vec<&TableRow>)> {
        // NumPy writes its header as a comment, and a column of row numbers is often headed `#`.
        let first = self.rows.first()?;
        let fits = |it: &&TableRow| it.line < first.line && it.cells.len() == first.cells.len();
        let commented = self.comments.iter().rev().find(fits);
        let mut candidates = self.rows.iter().take(SAMPLE_LINES).chain(commented);
        let (top, header, found) = candidates.find_map(|row| {
            let mut header = Header::of(row);
            read(&mut header).map(|found| (row, header, found))
        })?;
        let (above, below) = self
            .rows
            .split_at(self.rows.partition_point(|it| it.line < top.line));
        for row in above.iter().filter(|row| row.cells.len() > 1) {
            say::warn(LeftOut::AboveHeader(row.clone()));
        }
        // Files that were joined repeat the header.
        let rows = Vec::from_iter(below.iter().filter(|row| row.cells != top.cells));
        let unused = (0..header.width()).filter(|index| !header.used.contains(index));
        for index in unused.take(MOST_COLUMNS_TOLD) {
            if rows.iter().any(|row| !row.cell(index).is_empty()) {
                let (number, heading) = (index + 1, top.cell(index).to_owned());
                say::warn(LeftOut::Column { number, heading });
            }
        }
        Some((found, rows))
    }

    /// The data, good or bad, of a table with no known header. What is left out above it is told.
    pub(crate) fn below_titles<'a>(rows: impl Iterator<Item = &'a TableRow>) -> Vec<&'a TableRow> {
        let mut rows: Vec<_> = rows.collect();
        let first_numbers = rows.iter().position(|row| row.has_numbers());
        let width = first_numbers.map_or(usize::MAX, |first| rows[first].cells.len());
        // A heading is a word; `1O.5` and `?` are numbers gone wrong.
        let is_spoilt = |cell: &str| !cell.is_empty() && !cell.starts_with(char::is_alphabetic);
        let is_title = |row: &&&TableRow| {
            let may_be_data = row.cells.len() >= width;
            !(row.has_numbers() || may_be_data && row.cells[1..].iter().any(|it| is_spoilt(it)))
        };
        let titles = rows.iter().take_while(is_title).count();
        for row in rows.drain(..titles).filter(|_| first_numbers.is_some()) {
            say::warn(LeftOut::Heading(row.clone()));
        }
        rows
    }

    /// The coordinate in one cell. `what` names the column in an error.
    pub(crate) fn number(
        &self,
        row: &TableRow,
        column: usize,
        what: &'static str,
    ) -> Result<f64, Problem> {
        let cell = row.cell(column);

        let text = digits(cell);
        let mark = match sure_decimal_mark(&text) {
            Some(mark) => mark,
            None if text.contains('.') && self.decimal_mark != Some(',') => '.',
            None if text.contains(',') && self.decimal_mark == Some(',') => ',',
            None if is_grouped(&text, ',') || is_grouped(&text, '.') => {
                let (column, cell) = (what, cell.into());
                fail!(at_line(
                    row.line,
                    TableFault::AmbiguousNumber { column, cell }
                ));
            }
            None => '.',
        };
        let grouping = if mark == '.' { ',' } else { '.' };
        let (whole, fraction) = text.split_once(mark).unwrap_or((&text, ""));
        let plain = if is_grouped(whole, grouping) {
            format!("{}.{fraction}", whole.replace(grouping, ""))
        } else {
            text.replace(mark, ".")
        };
        parse_coordinate(&plain).map_err(|_| {
            let (column, cell) = (what, cell.into());
            at_line(row.line, TableFault::NotACoordinate { column, cell })
        })
    }

    /// Like [`Self::number`], for a column that may be missing or left empty.
    pub(crate) fn optional_number(
        &self,
        row: &TableRow,
        column: Option<usize>,
        what: &'static str,
    ) -> Result<Option<f64>, Problem> {
        let filled = column.filter(|&column| !row.cell(column).is_empty());
        filled
            .map(|column| self.number(row, column, what))
            .transpose()
    }
}

fn check_size(text: &str, delimiter: u8) -> Result<(), Problem> {
    let count = |mark: u8| text.bytes().filter(|&byte| byte == mark).count();
    let fits = count(b'\n') <= limits::TABLE_ROWS && count(delimiter) <= limits::TABLE_CELLS;
    ensure!(fits, TableFault::TooLarge);
    Ok(())
}

fn split(text: &str, delimiter: u8) -> Result<Vec<TableRow>, Problem> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record)? {
        let cells = record.iter().map(str::trim);
        let mut cells: Vec<Box<str>> = cells
            .filter(|cell| delimiter != b' ' || !cell.is_empty())
            .map(Into::into)
            .collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        // A record's position is that of any blank lines before it.
        let (start, line) = record
            .position()
            .map_or((0, 0), |at| (at.byte() as usize, at.line() as usize));
        let line = line
            + text.as_bytes()[start..]
                .iter()
                .take_while(|&&byte| byte == b'\n')
                .count();
        let mut inner_lines = record.iter().flat_map(|cell| cell.lines().skip(1));
        if inner_lines.any(|it| has_a_point(it.split(char::from(delimiter)))) {
            fail!(at_line(line, TableFault::OpenQuote));
        }
        if !cells.is_empty() {
            rows.push(TableRow { line, cells });
        }
    }
    Ok(rows)
}

/// The delimiter that sets a heading `x` apart; else the first that most lines of numbers have.
/// A comma ranks low, as it may be a decimal mark.
fn guess_delimiter(text: &str) -> u8 {
    let has_digits =
        |line: &&str| line.contains(|c: char| c.is_numeric()) && !line.starts_with('#');
    let unquoted = |line: &str| {
        line.trim()
            .split('"')
            .step_by(2)
            .collect::<String>()
            .replace('，', ",")
    };
    let lines: Vec<String> = text
        .lines()
        .filter(has_digits)
        .take(SAMPLE_LINES)
        .map(unquoted)
        .collect();
    let score = |delimiter: &u8| {
        lines
            .iter()
            .filter(|line| line.as_bytes().contains(delimiter))
            .count()
    };
    let marks = *b"\t;|,";
    let heads_x = |&mark: &u8| {
        let lines = text
            .lines()
            .take(SAMPLE_LINES)
            .filter(|line| !has_digits(line));
        let mut headings = lines.flat_map(|line| line.split(char::from(mark)));
        score(&mark) > 0 && headings.any(|it| it.trim().eq_ignore_ascii_case("x"))
    };
    if let Some(mark) = marks.into_iter().find(heads_x) {
        return mark;
    }
    let best = marks.iter().map(score).max().unwrap_or_default();
    match marks
        .into_iter()
        .find(|mark| best > 0 && score(mark) * 2 > best)
    {
        Some(mark) => mark,
        None if score(&b' ') > 0 => b' ',
        None => b',',
    }
}

fn is_number(cell: &str) -> bool {
    digits(cell).replace([',', '.'], "").parse::<f64>().is_ok()
}

/// Whether these could be the cells of a row of data.
fn has_a_point<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    cells.filter(|cell| is_number(cell)).count() >= 2
}

/// A cell without what a spreadsheet puts around and between the digits of a number.
fn digits(cell: &str) -> String {
    let text = to_ascii_forms(cell);
    let text = text.trim_matches([' ', '\'', '"', '=']);
    let whole = text.split([',', '.']).next().unwrap_or_default();
    match [' ', '\'', '’']
        .into_iter()
        .find(|&mark| is_grouped(whole, mark))
    {
        Some(mark) => text.replace(mark, ""),
        None => text.to_owned(),
    }
}

/// Whether `text` is a whole number with `mark` between its thousands.
fn is_grouped(text: &str, mark: char) -> bool {
    let all_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['-', '+'])
        .split_once(mark)
        .is_some_and(|(first, rest)| {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && all_digits(first)
                && rest
                    .split(mark)
                    .all(|group| group.len() == 3 && all_digits(group))
        })
}

/// The decimal mark of a number that cannot be read another way, as `1,5` cannot and `1,500` can.
fn sure_decimal_mark(text: &str) -> Option<char> {
    let mark = text.chars().rfind(|c| matches!(c, ',' | '.'))?;
    let is_number = text.replace([',', '.'], "").parse::<f64>().is_ok();
    (is_number && text.matches(mark).count() == 1 && !is_grouped(text, mark)).then_some(mark)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(text: &str) -> Result<Vec<f64>, Problem> {
        let table = Table::parse(text)?;
        let row = table.rows.last().unwrap();
        (0..row.cells.len())
            .map(|column| table.number(row, column, "x"))
            .collect()
    }

    #[test]
    fn numbers_are_read_however_they_are_punctuated() {
        for text in [
            "1234.5,-2.25",
            "1234,5;-2,25;;",
            "sep=;\n1.234,5;−2,25",
            "1 234,5\t-2,25",
            "\"1,234.5\", -2.25",
            "\"1234,5\",\"-2,25\"",
            "  1234.5   -2.25",
            "１２３４.５，-2.25",
            "1.2345E+03|-2,25",
        ] {
            assert_eq!(numbers(text), Ok(vec![1234.5, -2.25]), "{text}");
        }
    }

    #[test]
    fn three_digits_after_a_mark_are_never_guessed_at() {
        assert_eq!(numbers("1.234,5.5"), Ok(vec![1.234, 5.5]));
        assert_eq!(numbers("1,234;5,5"), Ok(vec![1.234, 5.5]));
        for text in ["1.234;5,5", "\"1,234\",5", "1,234\t5.5"] {
            assert!(
                numbers(text)
                    .unwrap_err()
                    .to_string()
                    .contains("thousands or a decimal"),
                "{text}"
            );
        }
    }

    #[test]
    fn an_error_names_the_line_even_after_blank_ones() {
        for bad in ["nan", "inf", "1e99", "", "1.2.3", "1 2"] {
            let error = numbers(&format!("1,2\n\n\n{bad},2"))
                .unwrap_err()
                .to_string();
            assert!(error.starts_with("line 4: x is"), "{error}");
        }
    }
}
