//! Excel workbooks. One sheet is turned into CSV as it is read, and is then a table like any other.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};

use calamine::{Data, DataRef, Reader, SheetType, Xlsx, XlsxCellReader, XlsxError};
use zip::ZipArchive;

use super::detect::{SAMPLE_BYTES, Sample};
use super::limited::LimitedReader;
use super::{Caution, Invalid, List, ListOptions, Problem, ProblemKind, RowSink, problem};
use crate::io::input::{self, Peeked};
use crate::model::limits;
use crate::model::urls::excerpt;

/// The first bytes of any zip archive.
pub const MAGIC: &[u8] = b"PK\x03\x04";

/// The size of a sheet in Excel.
const MOST_ROWS: u32 = 1 << 20;
const MOST_COLUMNS: u32 = 1 << 14;

type Workbook = Xlsx<Cursor<Vec<u8>>>;

pub fn read(
    raw: impl Read,
    list: List,
    options: &ListOptions,
    sink: &mut RowSink,
) -> Result<(), ProblemKind> {
    let (mut workbook, column) = (open(raw)?, options.column.as_deref());
    let (sheet, passed_over) = choose_sheet(&mut workbook, options)?;
    let text = sheet_text(&mut workbook, &sheet)?;
    let table = Sample::new(text.head(), b',', column).table(column)?;
    let name = format!("{}, sheet '{}'", list.name, excerpt(&sheet));
    if !passed_over.is_empty() {
        sink.report(Problem::new(
            &name,
            Caution::OtherSheets(listed(&passed_over)),
        ));
    }
    table.read(
        LimitedReader::new(text, limits::WORKBOOK, sink),
        List { name, ..list },
    )
}

fn open(raw: impl Read) -> Result<Workbook, ProblemKind> {
    let bytes = input::read_within(raw, limits::DOCUMENT)?.ok_or(Invalid::WorkbookTooLarge)?;
    // All of a workbook's strings are held in memory, and the sizes that an archive declares may be false.
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut room = limits::WORKBOOK as u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or(Invalid::WorkbookTooLarge)?;
    }
    Xlsx::new(archive.into_inner()).map_err(damaged)
}

fn damaged(error: impl ToString) -> ProblemKind {
    Invalid::NoWorkbook(error.to_string()).into()
}

/// The sheet that the user wants, else the only one, else the only one with a URL column.
/// With it come the others that hold a stray URL.
fn choose_sheet(
    workbook: &mut Workbook,
    options: &ListOptions,
) -> Result<(String, Vec<String>), ProblemKind> {
    let sheets = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let all: Vec<_> = sheets.map(|sheet| sheet.name.clone()).collect();
    if let Some(wanted) = &options.sheet {
        let named = all
            .iter()
            .find(|name| name.to_lowercase() == wanted.to_lowercase());
        let numbered = || all.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        let missing = || {
            Invalid::NoSuchSheet {
                wanted: wanted.clone(),
                sheets: listed(&all),
            }
            .into()
        };
        return named
            .or_else(numbered)
            .map(|name| (name.clone(), Vec::new()))
            .ok_or_else(missing);
    }
    let (mut fitting, mut passed_over) = (Vec::new(), Vec::new());
    for name in &all {
        let text = sheet_text(workbook, name)?;
        if all.len() == 1
            || Sample::new(text.head(), b',', options.column.as_deref()).has_url_column()
        {
            fitting.push(name.clone());
        } else if memchr::memmem::find(text.head(), b"://").is_some() {
            passed_over.push(name.clone());
        }
    }
    match &fitting[..] {
        [only] => Ok((only.clone(), passed_over)),
        [] => Err(Invalid::NoUrlSheet(listed(&all)).into()),
        several => Err(Invalid::SeveralUrlSheets(listed(several)).into()),
    }
}

fn listed(names: &[String]) -> String {
    problem::listed(names.iter().map(|name| format!("'{}'", excerpt(name))))
}

fn sheet_text<'a>(
    workbook: &'a mut Workbook,
    name: &str,
) -> Result<Peeked<SheetText<'a>>, ProblemKind> {
    let cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let text = SheetText {
        cells: Some(cells),
        ready: VecDeque::new(),
        is_empty: true,
        row: 0,
        column: 0,
        width: 0,
    };
    Ok(Peeked::new(text, SAMPLE_BYTES, |_| false))
}

/// A sheet as CSV, with one record for each row, so that the rows keep their numbers.
struct SheetText<'a> {
    /// None once they have all been read.
    cells: Option<XlsxCellReader<'a, Cursor<Vec<u8>>>>,
    ready: VecDeque<u8>,
    /// Whether no cell has been written yet.
    is_empty: bool,
    /// Where the text has got to, from 0.
    row: u32,
    column: u32,
    /// The last column of the widest row so far. Later rows are filled up to it.
    width: u32,
}

impl SheetText<'_> {
    fn advance(&mut self) -> Result<(), XlsxError> {
        match self
            .cells
            .as_mut()
            .map(XlsxCellReader::next_cell_with_formula)
            .transpose()?
            .flatten()
        {
            Some(cell) => match (cell.value, cell.formula) {
                (DataRef::Empty, None) => {}
                // A script saves no value with a formula. Left blank, its row would vanish.
                (DataRef::Empty, Some(formula)) => self.write(cell.pos, &format!("={formula}"))?,
                (value, _) => self.write(cell.pos, &shown(value))?,
            },
            None => {
                self.move_to(self.row, self.width);
                self.cells = None;
            }
        }
        Ok(())
    }

    fn write(&mut self, (row, column): (u32, u32), text: &str) -> Result<(), XlsxError> {
        let is_in_order = self.is_empty || (row, column) > (self.row, self.column);
        if !is_in_order || row >= MOST_ROWS || column >= MOST_COLUMNS {
            return Err(XlsxError::Unexpected("a cell is out of order"));
        }
        self.move_to(row, column);
        self.ready
            .extend(format!("\"{}\"", text.replace('"', "\"\"")).as_bytes());
        self.is_empty = false;
        Ok(())
    }

    fn move_to(&mut self, row: u32, column: u32) {
        if row > self.row {
            self.move_to(self.row, self.width);
            // An empty line would be no record.
            let line_end = if self.is_empty { "\"\"\n" } else { "\n" };
            self.ready.extend(line_end.as_bytes());
            self.ready
                .extend("\"\"\n".repeat((row - self.row - 1) as usize).as_bytes());
            (self.row, self.column) = (row, 0);
        }
        self.ready.extend((self.column..column).map(|_| b','));
        (self.column, self.width) = (column, self.width.max(column));
    }
}

impl Read for SheetText<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.len() < buffer.len() && self.cells.is_some() {
            self.advance()
                .map_err(|error| io::Error::other(damaged(error)))?;
        }
        self.ready.read(buffer)
    }
}

fn shown(value: DataRef) -> String {
    match value {
        DataRef::DateTime(time) if time.is_datetime() => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => Data::from(other).to_string(),
    }
}
