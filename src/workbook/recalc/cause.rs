//! Traces a formula with no usable value back to the cause, and says what the GM can do about it.

use foldhash::HashMap;
use petgraph::algo::{astar, kosaraju_scc, toposort};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};

use super::BookCells;
use super::resolve::{ResolvedFormula, Resolver};
use crate::workbook::formula::{Token, tokens};
use crate::workbook::google::{self, GoogleFormula};
use crate::workbook::outline::{Outline, Spot};
use crate::workbook::{Content, Sheet};

/// How many formulas are followed back from one cell. The cause is nearly always among the nearest.
const MOST_TRACED: usize = 2_000;
/// How many branches of `IF` are tried as the place to break a circle.
const MOST_BRANCHES: usize = 50;
/// How many characters of a formula a message quotes.
const LONGEST_QUOTE: usize = 120;
/// How many cells of a circle a message names.
const MOST_NAMED: usize = 12;

/// Why a cell has no usable value.
#[derive(Debug, Clone)]
pub struct Diagnosis {
    /// The formula that the GM must see to.
    pub spot: Spot,
    /// Follows "the cell holds a formula whose value is out of date".
    pub reason: String,
    pub help: String,
}

/// Follows formulas back through the cells that are out of date or hold errors.
pub struct Tracer<'a> {
    grid: BookCells<'a>,
    resolver: Resolver<'a>,
    /// The first cell of the array that each of its other cells belongs to.
    array_members: HashMap<Spot, Spot>,
    /// The formulas with no usable value, in reading order.
    unusable: Vec<Spot>,
}

/// Formulas, each with an edge to those that it reads.
type Readings = DiGraph<ResolvedFormula, ()>;

/// A branch of an `IF` through which a formula reads another in its circle.
struct IfBranch {
    reader: NodeIndex,
    read: NodeIndex,
    /// The whole call of `IF`.
    text: String,
}

impl<'a> Tracer<'a> {
    pub fn new(sheets: &'a [&'a Sheet], outline: &'a Outline) -> Self {
        let grid = BookCells { sheets, outline };
        let unusable = grid.formulas().filter(|&spot| {
            let content = grid.cell(spot).map(|cell| &cell.content);
            matches!(content, Some(Content::Stale | Content::Error(_)))
        });
        Self {
            grid,
            resolver: Resolver::new(grid),
            array_members: outline.array_members(),
            unusable: unusable.collect(),
        }
    }

    /// `None` for a cell that has a usable value, or whose own formula gives its error.
    pub fn cause(&self, cell: Spot) -> Option<Diagnosis> {
        let is_stale = self.grid.cell(cell)?.content == Content::Stale;
        let readings = self.trace(cell)?;
        // Groups of formulas that read each other come with those that read no other group first.
        let group = kosaraju_scc(&readings).into_iter().next()?;
        let mut spots = group.iter().map(|&node| readings[node].spot);
        if let Some(google) = spots.find(|&spot| self.is_googles(spot)) {
            return Some(self.only_in_google(google, cell));
        }
        // A circle that is only on paper loses its values too, when one of its formulas does.
        let mut formulas = group.iter().map(|&node| &readings[node]);
        if let Some(unknown) = formulas.find(|formula| is_stale && formula.text.is_none()) {
            return Some(self.left_to_the_spreadsheet(unknown.spot, cell));
        }
        if group.len() > 1 || readings.contains_edge(group[0], group[0]) {
            return Some(self.circle(&readings, &group));
        }
        let first = readings[group[0]].spot;
        if is_stale {
            Some(self.left_to_the_spreadsheet(first, cell))
        } else {
            (first != cell).then(|| self.first_error(first))
        }
    }

    /// The formulas that a cell rests on and that lack a value as it does.
    fn trace(&self, cell: Spot) -> Option<Readings> {
        self.unusable.binary_search(&cell).ok()?;
        let kind = std::mem::discriminant(&self.grid.cell(cell)?.content);
        let first = self.first_of_array(cell);
        let mut readings = Readings::new();
        let mut nodes = HashMap::default();
        nodes.insert(first, readings.add_node(self.resolver.formula(first)?));
        let mut next = 0;
        while next < readings.node_count() {
            let reader = NodeIndex::new(next);
            for spot in self.unusable_inputs(&readings[reader]) {
                if std::mem::discriminant(&self.grid.cell(spot)?.content) != kind {
                    continue;
                }
                if !nodes.contains_key(&spot) && nodes.len() < MOST_TRACED {
                    nodes.insert(spot, readings.add_node(self.resolver.formula(spot)?));
                }
                if let Some(&read) = nodes.get(&spot) {
                    readings.add_edge(reader, read, ());
                }
            }
            next += 1;
        }
        Some(readings)
    }

    fn first_of_array(&self, cell: Spot) -> Spot {
        self.array_members.get(&cell).copied().unwrap_or(cell)
    }

    fn unusable_inputs(&self, formula: &ResolvedFormula) -> Vec<Spot> {
        let mut inputs = Vec::new();
        for &(sheet, area) in &formula.inputs {
            let start = self
                .unusable
                .partition_point(|spot| (spot.sheet, spot.row) < (sheet, area.top));
            let found = self.unusable[start..]
                .iter()
                .take_while(|spot| spot.sheet == sheet && spot.row <= area.bottom)
                .filter(|spot| area.contains(spot.row, spot.column))
                .take(MOST_TRACED);
            inputs.extend(found.map(|&spot| self.first_of_array(spot)));
        }
        inputs.sort_unstable();
        inputs.dedup();
        inputs
    }

    fn only_in_google(&self, spot: Spot, cell: Spot) -> Diagnosis {
        let at = self.address(spot);
        let reason = if spot == cell {
            "only Google Sheets can work it out".to_owned()
        } else {
            format!("it rests on {at}, which only Google Sheets can work out")
        };
        let help = format!(
            "upload the workbook to Google Sheets and download it again as xlsx. So that turns run by \
             themselves, rewrite {at} with functions that Excel has, or type its value. It is ={}",
            quote(&google::as_written(self.text(spot)))
        );
        Diagnosis { spot, reason, help }
    }

    fn left_to_the_spreadsheet(&self, spot: Spot, cell: Spot) -> Diagnosis {
        let at = self.address(spot);
        let reason = if spot == cell {
            "turnsheet cannot work it out".to_owned()
        } else {
            format!("it rests on {at}, which turnsheet cannot work out")
        };
        let help = format!(
            "open the workbook in your spreadsheet program and save it, which works the formula out. So that \
             turns run by themselves, rewrite {at} more simply, or type its value. It is ={}",
            quote(self.text(spot))
        );
        Diagnosis { spot, reason, help }
    }

    fn first_error(&self, spot: Spot) -> Diagnosis {
        let at = self.address(spot);
        let formula = quote(self.text(spot));
        Diagnosis {
            spot,
            reason: format!("it comes from {at}"),
            help: format!("mend {at}, or type its value. It is ={formula}"),
        }
    }

    fn circle(&self, readings: &Readings, group: &[NodeIndex]) -> Diagnosis {
        let whole = readings.filter_map(
            |node, formula| group.contains(&node).then(|| formula.clone()),
            |_, ()| Some(()),
        );
        let branches = self.branches_to_change(&whole);
        let (reader, read) = match branches.first() {
            Some(branch) => (branch.reader, branch.read),
            None => {
                let reader = NodeIndex::new(0);
                (reader, whole.neighbors(reader).next().unwrap_or(reader))
            }
        };
        let mut help = if branches.is_empty() {
            format!(
                "change one of these formulas so that it does not read the next, such as {}, which is ={}",
                self.address(whole[reader].spot),
                quote(self.text(whole[reader].spot))
            )
        } else {
            let edits = branches.iter().map(|branch| self.edit(&whole, branch));
            edits.collect::<Vec<_>>().join("; and ")
        };
        help += ". Do the same in every row that has the formula";
        if self.grid.outline.iterates {
            help += ". If the circle is meant, open and save the workbook before each turn";
        }
        Diagnosis {
            spot: whole[reader].spot,
            reason: format!(
                "it rests on a circular reference, where {}",
                self.round_trip(&whole, reader, read)
            ),
            help,
        }
    }

    /// `A1 reads B1, which reads A1`, by the shortest way that starts with this step.
    fn round_trip(&self, circle: &Readings, reader: NodeIndex, read: NodeIndex) -> String {
        let way_back = astar(circle, read, |node| node == reader, |_| 1, |_| 0);
        let steps = way_back.map_or(vec![read], |(_, steps)| steps);
        let mut names: Vec<String> = steps
            .iter()
            .map(|&node| self.address(circle[node].spot))
            .collect();
        if names.len() > MOST_NAMED {
            let skipped = MOST_NAMED - 2..names.len() - 1;
            let more = format!("a chain of {} more", skipped.len());
            names.splice(skipped, [more]);
        }
        let first = self.address(circle[reader].spot);
        format!("{first} reads {}", names.join(", which reads "))
    }

    fn edit(&self, circle: &Readings, branch: &IfBranch) -> String {
        format!(
            "in {}, change {} so that it does not read {}: put a number or a typed cell in its place",
            self.address(circle[branch.reader].spot),
            quote(&branch.text),
            self.address(circle[branch.read].spot)
        )
    }

    /// The fewest branches that are found to break a circle. A circle that has lain unnoticed closes through
    /// an `IF` whose condition has only now come true. None, if a circle is left without them all.
    fn branches_to_change(&self, circle: &Readings) -> Vec<IfBranch> {
        let mut branches = Vec::new();
        for reader in circle.node_indices() {
            branches.extend(self.branches(circle, reader));
        }
        // Each branch is tried against the whole circle, which must stay quick for a huge one.
        branches.truncate(MOST_BRANCHES);
        let alone = branches
            .iter()
            .position(|branch| breaks(circle, std::slice::from_ref(branch)));
        if let Some(alone) = alone {
            return vec![branches.swap_remove(alone)];
        }
        if !breaks(circle, &branches) {
            return Vec::new();
        }
        for index in (0..branches.len()).rev() {
            let branch = branches.remove(index);
            if !breaks(circle, &branches) {
                branches.insert(index, branch);
            }
        }
        branches
    }

    /// The formulas of the circle that `reader` reads only in a branch of an `IF`.
    fn branches(&self, circle: &Readings, reader: NodeIndex) -> Vec<IfBranch> {
        let mut branches = Vec::new();
        for read in circle.neighbors(reader) {
            if let Some(text) = self.condition_for(circle[reader].spot, circle[read].spot) {
                branches.push(IfBranch { reader, read, text });
            }
        }
        branches
    }

    /// The innermost `IF` around `reader`'s first reference to `read`, if every such reference is in a branch.
    fn condition_for(&self, reader: Spot, read: Spot) -> Option<String> {
        let formula = self.text(reader);
        let sheet_name = self.grid.sheets[read.sheet].name.to_lowercase();
        // For each open bracket: where its `IF` starts, if it is one's, and whether its condition is over.
        let mut brackets = Vec::<(Option<usize>, bool)>::new();
        let mut last_if = None;
        let mut wanted = None;
        let mut found = None;
        let mut at = 0;
        for (piece, token) in tokens(formula) {
            match (piece, token) {
                ("(" | "{", _) => brackets.push((last_if, false)),
                (",", _) => brackets.last_mut()?.1 = true,
                (")" | "}", _) => {
                    if let Some(start) = brackets.pop()?.0.filter(|&start| Some(start) == wanted) {
                        found = Some(formula[start..=at].to_owned());
                    }
                }
                (_, Token::Reference(cells)) if cells.area().contains(read.row, read.column) => {
                    let is_on_its_sheet = match cells.sheet() {
                        Some(name) => name.to_lowercase() == sheet_name,
                        None => reader.sheet == read.sheet,
                    };
                    if is_on_its_sheet {
                        let mut in_branch = brackets.iter().filter(|bracket| bracket.1);
                        let start = in_branch.rfind(|bracket| bracket.0.is_some())?.0;
                        wanted = wanted.or(start);
                    }
                }
                _ => {}
            }
            last_if = (token == Token::Function && piece.eq_ignore_ascii_case("IF")).then_some(at);
            at += piece.len();
        }
        found
    }

    fn is_googles(&self, spot: Spot) -> bool {
        GoogleFormula::parse(self.text(spot)).is_some()
    }

    fn text(&self, spot: Spot) -> &'a str {
        let formula = self
            .grid
            .cell(spot)
            .and_then(|cell| cell.formula.as_deref());
        formula.unwrap_or("")
    }

    fn address(&self, spot: Spot) -> String {
        let sheet = self.grid.sheets[spot.sheet];
        sheet.address(spot.row, spot.column).to_string()
    }
}

/// Whether no circle is left once these branches are gone.
fn breaks(circle: &Readings, branches: &[IfBranch]) -> bool {
    let rest = EdgeFiltered::from_fn(circle, |edge| {
        let step = (edge.source(), edge.target());
        !branches.iter().any(|it| (it.reader, it.read) == step)
    });
    toposort(&rest, None).is_ok()
}

fn quote(formula: &str) -> String {
    match formula.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &formula[..end]),
        None => formula.to_owned(),
    }
}
