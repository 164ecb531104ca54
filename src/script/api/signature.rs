//! How a function is written in a script, taken apart.

/// The name and the parameters of a function, property or operator.
pub struct Signature {
    /// As the reference shows it: `roll(sides, why?)`, `unit/leader.army`, `side.losses = number`, `row[column]`
    /// or `a + b`. A `?` marks a parameter that may be left out.
    pub form: &'static str,
    pub help: &'static str,
    pub notation: Notation,
    pub name: &'static str,
    /// The kinds of value that may stand before the dot. Empty: any.
    pub receivers: Vec<&'static str>,
    /// The value before the dot is the first, and a value that is assigned is the last.
    pub parameters: Vec<&'static str>,
    pub least_arguments: usize,
}

/// How a function is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Notation {
    /// `roll(6)`, or `figure.add(1)`.
    Call,
    /// `unit.army`.
    Get,
    /// `side.losses = 5`.
    Set,
    /// `row["Men"]`.
    GetCell,
    /// `row["Men"] = 5`.
    SetCell,
    /// `a + b`, or `-a`.
    Operator,
}

impl Signature {
    /// Takes a form apart.
    pub fn parse(form: &'static str, help: &'static str) -> Self {
        let unclosed = form.trim_end_matches(')');
        let (head, in_brackets) = unclosed.split_once('(').unwrap_or((form, ""));
        let (head, assigned) = match head.split_once(" = ") {
            Some((head, value)) => (head, Some(value)),
            None => (head, None),
        };

        let mut receiver = "";
        let words: Vec<&str> = form.split(' ').collect();
        let (notation, name, mut parameters) = if head.ends_with(']') {
            let notation = assigned.map_or(Notation::GetCell, |_| Notation::SetCell);
            (notation, "[]", vec!["row", "column"])
        } else if let [_, sign, "b"] = words[..] {
            (Notation::Operator, sign, vec!["a", "b"])
        } else if words.len() == 1 && !form.starts_with(char::is_alphabetic) {
            (Notation::Operator, &form[..1], vec!["a"])
        } else if let Some((before_dot, name)) = head.split_once('.') {
            receiver = before_dot;
            let notation = match assigned {
                _ if form.ends_with(')') => Notation::Call,
                Some(_) => Notation::Set,
                None => Notation::Get,
            };
            (notation, name, vec![receiver])
        } else {
            (Notation::Call, head, vec![])
        };
        parameters.extend(in_brackets.split(", ").filter(|word| !word.is_empty()));
        parameters.extend(assigned);

        let receivers = receiver
            .split('/')
            .filter(|&kind| !matches!(kind, "" | "any"));
        let needed = parameters.iter().filter(|word| !word.ends_with('?'));
        Self {
            form,
            help,
            notation,
            name,
            receivers: receivers.collect(),
            least_arguments: needed.count(),
            parameters: parameters
                .iter()
                .map(|word| word.trim_end_matches('?'))
                .collect(),
        }
    }

    /// Whether it can be given this many arguments.
    pub fn takes(&self, arguments: usize) -> bool {
        (self.least_arguments..=self.parameters.len()).contains(&arguments)
    }

    /// Whether it can follow a value of this kind.
    pub fn serves(&self, kind: &str) -> bool {
        self.receivers.is_empty() || self.receivers.contains(&kind)
    }

    /// Its form and what it does, as the hint to a wrong call.
    pub fn usage(&self) -> String {
        format!("{}: {}", self.form.replace('?', ""), self.help)
    }
}
