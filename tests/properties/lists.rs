//! Every URL of a list ends as a row or a reported problem, however a pipe times its bytes.

use std::io::{self, Read};
use std::sync::mpsc::channel;

use fastrand::Rng;
use robotest::io::lists::{self, Chunk, List, ListOptions, ProblemKind, RowSink};

/// `@` stands for a URL of its own.
const LINES: [&str; 20] = [
    "@",
    "@",
    "@",
    "@,200",
    "@,200",
    "@;1;2",
    "@\t1",
    "\"@\"",
    "\"@\",\"a,b\"",
    "@,\"24 inch",
    "@,\"two\nlines\"",
    " @ ",
    "",
    "# columns: id, url",
    "#",
    "URL",
    "Address,Status",
    "URL;Clicks;CTR",
    "Export of today",
    "\"Report\",",
];

/// Gives its bytes in pieces of random length.
struct Pauses<'a>(&'a [u8], Rng);

impl Read for Pauses<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.1.usize(1..40).min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

fn chunks(
    bytes: impl Read + Send,
    name: &str,
    chunk_weight: usize,
) -> (Vec<Chunk>, Result<(), ProblemKind>) {
    let (sender, chunks) = channel();
    let mut sink = RowSink::new(chunk_weight, false, move |chunk| {
        sender.send(chunk).map(|()| Default::default()).unwrap()
    });
    let list = List {
        name: name.to_owned(),
        ..List::default()
    };
    let ended = lists::read(
        bytes,
        list,
        &ListOptions::default(),
        &mut sink,
        &mut Vec::new(),
    );
    sink.flush();
    (chunks.try_iter().collect(), ended)
}

/// The text of each row, and the problems that fail a run.
fn read(bytes: impl Read + Send, name: &str) -> (Vec<String>, Vec<String>) {
    let (chunks, ended) = chunks(bytes, name, 100);
    let (mut rows, mut problems) = (Vec::new(), Vec::from_iter(ended.err()));
    for chunk in chunks {
        rows.extend(
            chunk
                .items()
                .map(|item| String::from_utf8_lossy(item.url).into_owned()),
        );
        problems.extend(chunk.problems.into_iter().map(|problem| problem.kind));
    }
    problems.retain(|kind| !matches!(kind, ProblemKind::Caution(_)));
    (rows, problems.iter().map(ProblemKind::to_string).collect())
}

#[test]
fn no_url_is_lost_and_no_pause_matters() {
    let (mut rng, mut clean) = (Rng::with_seed(14), 0);
    for _ in 0..3000 {
        let (ending, name) = (
            ["\n", "\r\n"][rng.usize(..2)],
            ["list", "list.csv"][rng.usize(..2)],
        );
        let lines: Vec<_> = (0..rng.usize(1..7))
            .map(|n| LINES[rng.usize(..LINES.len())].replace('@', &format!("http://a.test/u{n}")))
            .collect();
        let text = lines.join(ending) + ending;
        let (rows, problems) = read(text.as_bytes(), name);
        assert_eq!(
            read(Pauses(text.as_bytes(), rng.fork()), name),
            (rows.clone(), problems.clone()),
            "{text:?}"
        );
        let is_reported = !problems.is_empty()
            || rows
                .iter()
                .any(|row| robotest::model::urls::Target::parse(row).is_err());
        for n in (0..lines.len()).filter(|&n| lines[n].contains("http")) {
            assert!(
                is_reported || rows.iter().any(|row| row.contains(&format!("/u{n}"))),
                "{name} {text:?} gave {rows:?}"
            );
        }
        clean += usize::from(!is_reported);
    }
    assert!(clean > 500, "{clean}");
}

#[test]
fn a_long_list_keeps_each_url_and_its_line_across_chunks() {
    let mut rng = Rng::with_seed(15);
    for chunk_weight in [1, 2, 7, 100, lists::CHUNK_ROWS] {
        let (mut text, mut expected) = (String::new(), Vec::new());
        for number in 1..6000 {
            let longest = if rng.u8(..50) == 0 { 3000 } else { 90 };
            let url = format!("http://a.test/{}", "x".repeat(rng.usize(..longest)));
            let line = *rng
                .choice(&[" @ ", "\"@\"", "# note", " "])
                .filter(|_| rng.u8(..20) == 0)
                .unwrap_or(&"@");
            text += &(line.replace('@', &url) + ["\n", "\r\n", "\r"][rng.usize(..3)]);
            expected.extend(line.contains('@').then_some((number, url)));
        }
        let [whole, paused]: [Box<dyn Read + Send>; 2] = [
            Box::new(text.as_bytes()),
            Box::new(Pauses(text.as_bytes(), rng.fork())),
        ];
        for bytes in [whole, paused] {
            let (chunks, ended) = chunks(bytes, "list", chunk_weight);
            assert!(ended.is_ok() && chunks.iter().all(|chunk| chunk.row_count() <= chunk_weight));
            let rows = chunks.iter().flat_map(Chunk::items);
            assert!(
                rows.map(|item| (item.number, item.url)).eq(expected
                    .iter()
                    .map(|(number, url)| (*number, url.as_bytes())))
            );
        }
    }
}
