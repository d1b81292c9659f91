//! A row for each URL and crawler whose verdict changes. Without real URLs, the examples stand in.

use std::io::{self, Write};

use super::Comparison;
use crate::cli::render::csv::Cells;
use crate::io::lists::List;
use crate::model::robots::{Rule, Verdict};

const COLUMNS: [&str; 7] = [
    "agent",
    "old_verdict",
    "old_line",
    "old_rule",
    "new_verdict",
    "new_line",
    "new_rule",
];

pub fn write(out: &mut impl Write, cells: Cells, comparison: &Comparison) -> io::Result<()> {
    if let Some(logs) = comparison.logs {
        let mut rows = b"agent,requests,new_verdict,line,rule,removed,example\n".to_vec();
        for crate::analysis::logs::LogFlip {
            agent,
            verdict,
            is_by_removal,
            count,
        } in &logs.flips
        {
            let (rule, example) = (&count.rule, String::from_utf8_lossy(&count.example));
            let row: [&dyn ToString; 7] = [
                agent,
                &count.requests,
                verdict,
                &rule.line,
                rule,
                is_by_removal,
                &example,
            ];
            cells.row(&mut rows, row.map(ToString::to_string));
        }
        return out.write_all(&rows);
    }
    let ours = |row: &mut Vec<u8>, agent: &str, sides: [Option<&Rule>; 2]| {
        cells.write(row, &[agent.as_bytes()]);
        for rule in sides {
            row.push(b',');
            row.extend_from_slice(Verdict::of(rule).as_str().as_bytes());
            row.push(b',');
            Cells::line(row, rule);
            row.push(b',');
            cells.rule(row, rule);
        }
    };
    let (mut row, mut has_header) = (Vec::new(), false);
    if let Some(scan) = comparison.urls {
        scan.run(|flipped| {
            row.clear();
            if !std::mem::replace(&mut has_header, true) {
                row = cells.header(flipped.list, &COLUMNS);
            }
            for &(flip, agents) in flipped.flips {
                for agent in agents {
                    cells.list_row(
                        &mut row,
                        flipped.list,
                        flipped.item,
                        Some(&flipped.url),
                        |row| ours(row, agent, [flip.old, flip.new]),
                    );
                }
            }
            out.write_all(&row)
        })?;
    }
    if !has_header {
        out.write_all(&cells.header(&List::default(), &COLUMNS))?;
    }
    for audience in comparison
        .diff
        .audiences
        .iter()
        .filter(|_| comparison.urls.is_none())
    {
        for change in &audience.changes {
            row.clear();
            for agent in &audience.agents {
                cells.write(&mut row, &[change.path.as_bytes()]);
                row.push(b',');
                ours(
                    &mut row,
                    agent,
                    [change.old.rule.as_ref(), change.new.rule.as_ref()],
                );
                row.push(b'\n');
            }
            out.write_all(&row)?;
        }
    }
    Ok(())
}
