//! Mistakes in how far a block or a line is indented.

use foldhash::HashSet;

use super::{Edit, Likelihood, Mistake, Repair};
use crate::trace::Site;
use crate::trace::layout::{ActionOutput, Layout, Line, last_line, spaces};

/// By how many columns something is moved, the likelier first.
const STEPS: [isize; 14] = [-2, 2, -1, 1, -4, 4, -3, 3, -6, 6, -8, 8, -10, 10];

/// Other numbers for a call of `indent` or `nindent`.
pub(super) fn of_call<'l>(
    layout: &'l Layout<'_>,
    output: &'l ActionOutput,
) -> impl Iterator<Item = Repair> + 'l {
    let site = output.hop.site;
    let (before, call) = layout.around(site.origin());
    let call = String::from_utf8_lossy(&call[..call.len().min((site.end - site.start) as usize)]);
    let mut words = call.split_ascii_whitespace();
    let name = words.next().unwrap_or_default().to_owned();
    let width = words.next().and_then(|word| word.parse::<usize>().ok());
    // Authors indent the action as far as what it prints.
    let own_width = spaces(last_line(before));

    let steps = STEPS.into_iter().filter(|_| output.hop.kind.indents());
    steps.filter_map(move |step| {
        let runs = layout.outputs.iter().filter(|it| it.hop.site == site);
        let lines = runs.flat_map(|run| layout.lines_starting_in(run.range.clone()));
        let edits = lines.map(|line| moved(line, step)).collect::<Option<_>>()?;
        let advice = match width {
            Some(width) => {
                format!("change `{name} {width}` to `{name} {}`", width.checked_add_signed(step)?)
            }
            None => advise_shift(step),
        };
        let repair = Repair {
            shift: step,
            likelihood: match width {
                Some(width) if width == own_width => Likelihood::Unlikely,
                Some(width)
                    if own_width > 0 && width.checked_add_signed(step) == Some(own_width) =>
                {
                    Likelihood::Likely
                }
                _ => Likelihood::Neutral,
            },
            ..Repair::new(Mistake::IndentCall, site, output.range.clone(), edits)
        };
        Some(repair.with_explanation(describe_shift("block", step), advice))
    })
}

/// Moves of a line: alone, with what is under it, and with its later siblings too.
pub(super) fn of_line<'l>(
    layout: &'l Layout<'_>,
    number: usize,
) -> impl Iterator<Item = Repair> + 'l {
    let line = layout.lines[number];
    let later = &layout.lines[number + 1..];
    let children = later.iter().take_while(|it| it.indent() > line.indent()).count();
    let siblings = later.iter().take_while(|it| it.indent() >= line.indent()).count();
    let mut counts = vec![0, children, siblings];
    counts.dedup();
    counts.into_iter().flat_map(move |count| {
        let lines = with_repeats(layout, &layout.lines[number..=number + count]);
        STEPS.into_iter().filter_map(move |step| {
            let origin = layout.writer(line)?;
            let (before, _) = layout.around(origin);
            spaces(last_line(before)).checked_add_signed(step)?;
            if step > 0 && opens_indented_block(layout, number) {
                return None;
            }
            let edits = lines.iter().map(|&it| moved(it, step)).collect::<Option<_>>()?;
            let advice = match count {
                0 => advise_shift(step),
                1 => format!("{}, here and on the next line", advise_shift(step)),
                _ => format!("{}, here and on the lines that go with it", advise_shift(step)),
            };
            let site = Site::new(origin, line.end - line.content);
            let repair = Repair::new(
                Mistake::Indentation,
                site,
                line.start..layout.lines[number + count].end,
                edits,
            );
            Some(
                Repair { shift: step, lines: count + 1, ..repair }
                    .with_explanation(describe_shift("line", step), advice),
            )
        })
    })
}

/// Some adjacent lines, and all others that the same lines of source wrote.
fn with_repeats(layout: &Layout<'_>, run: &[Line]) -> Vec<Line> {
    let writers: HashSet<_> = run.iter().filter_map(|&line| layout.writer(line)).collect();
    let starts = run[0].start..=run[run.len() - 1].start;
    let is_moved = |line: &Line| {
        starts.contains(&line.start) || layout.writer(*line).is_some_and(|it| writers.contains(&it))
    };
    layout.lines.iter().copied().filter(is_moved).collect()
}

/// Whether a line is the first that `indent` or `nindent` printed, so that the call sets its column.
fn opens_indented_block(layout: &Layout<'_>, number: usize) -> bool {
    let previous_end = number.checked_sub(1).map_or(0, |it| layout.lines[it].end);
    let first = layout.outputs.partition_point(|it| it.range.start < previous_end);
    let content = layout.lines[number].content;
    let starting = layout.outputs[first..].iter();
    starting
        .take_while(|it| it.range.start <= content)
        .any(|it| it.hop.kind.indents() && it.range.contains(&content))
}

fn moved(line: Line, step: isize) -> Option<Edit> {
    let indent = line.indent().checked_add_signed(step)?;
    Some((line.start..line.content, vec![b' '; indent]))
}

fn describe_shift(what: &str, step: isize) -> String {
    let how = if step < 0 { "too far" } else { "too little" };
    format!("this {what} is indented {how}")
}

fn advise_shift(step: isize) -> String {
    let verb = if step < 0 { "remove" } else { "add" };
    let unit = if step.abs() == 1 { "space" } else { "spaces" };
    format!("{verb} {} {unit}", step.abs())
}
