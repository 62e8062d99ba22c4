//! One story written twice, as Lute and as ink: chapters of parts, each part with twenty
//! lines, a three-way choice with a guard, two writes and a condition.

use std::ops::Range;
use std::path::Path;

use crate::Result;
use crate::project::{Project, prose};

const LINES_PER_PART: usize = 20;
const PARTS_PER_CHAPTER: usize = 25;
/// The lines of a part before its choice. Three more answer it and two follow the condition.
const OPENING_LINES: usize = 15;

/// The text of an option that is always open, and never taken on the first way through.
pub const OTHER_OPTION: &str = "Share the bread";

const SCHEMA: &str = "\
state:
  run.gold: { type: int, default: 0 }
  run.trust: { type: int, default: 0 }
cast:
  ana: { name: Ana }
  ben: { name: Ben }
";

/// The text of one part, in no language yet.
struct Part {
    number: usize,
}

impl Part {
    fn line(&self, line: usize) -> String {
        prose(self.number * LINES_PER_PART + line)
    }

    /// The opening lines by Ana and Ben in turn; every fifth shows `gold`.
    fn opening(&self, [ana, ben]: [&str; 2], gold: &str) -> String {
        let line = |n| match (n % 5, n % 2) {
            (4, _) => format!("{ana}: {} That makes {gold} coins.\n", self.line(n)),
            (_, 0) => format!("{ana}: {}\n", self.line(n)),
            _ => format!("{ben}: {}\n", self.line(n)),
        };
        (0..OPENING_LINES).map(line).collect()
    }

    fn closing(&self) -> [String; 5] {
        std::array::from_fn(|n| self.line(OPENING_LINES + n))
    }

    fn lute(&self) -> String {
        let number = self.number;
        let opening = self.opening(["@ana", "@ben"], "{{run.gold}}");
        let [take, share, pay, warm, cold] = self.closing();
        format!(
            r#"
## Part {number}

{opening}<branch id="part{number}">
  <choice id="take" text="Take the coin">
    ::set{{run.gold += 1}}
    @ana: {take}
  </choice>
  <choice id="share" text="{OTHER_OPTION}">
    ::set{{run.trust += 1}}
    @ben: {share}
  </choice>
  <choice id="pay" text="Show the purse" when="run.gold > 0">
    @ana: {pay}
  </choice>
</branch>
@ben{{when="run.trust > run.gold"}}: {warm}
@ben{{when="run.trust <= run.gold"}}: {cold}
"#
        )
    }

    fn ink(&self, next: &str) -> String {
        let number = self.number;
        let opening = self.opening(["Ana", "Ben"], "{gold}");
        let [take, share, pay, warm, cold] = self.closing();
        format!(
            "
= part{number}
{opening}+ [Take the coin]
  ~ gold += 1
  Ana: {take}
+ [{OTHER_OPTION}]
  ~ trust += 1
  Ben: {share}
+ {{gold > 0}} [Show the purse]
  Ana: {pay}
-
{{ trust > gold:
  Ben: {warm}
- else:
  Ben: {cold}
}}
-> {next}
"
        )
    }
}

fn chapters(lines: usize) -> usize {
    lines.div_ceil(LINES_PER_PART * PARTS_PER_CHAPTER)
}

/// How many choices the story of about `lines` lines asks.
pub fn questions(lines: usize) -> usize {
    chapters(lines) * PARTS_PER_CHAPTER
}

fn parts(chapter: usize) -> impl Iterator<Item = Part> {
    let first = chapter * PARTS_PER_CHAPTER;
    (first..first + PARTS_PER_CHAPTER).map(|number| Part { number })
}

/// The numbers of the lines that the first option shows: those that open a part, and then the
/// answer, the closing line and the first of the next part.
pub fn first_way_through(part: usize) -> (Range<usize>, [usize; 3]) {
    let (first, next) = (part * LINES_PER_PART, (part + 1) * LINES_PER_PART);
    (
        first..first + OPENING_LINES,
        [first + OPENING_LINES, next - 1, next],
    )
}

/// Writes the story as a Lute project of about `lines` lines.
pub fn write_lute(folder: &Path, lines: usize) -> Result<()> {
    write_chapters(folder, lines, "").map(drop)
}

/// The same, with a background in every chapter.
pub fn write_staged(folder: &Path, lines: usize) -> Result<()> {
    write_chapters(folder, lines, "## Stage\n::bg{location=\"place0\"}\n")?
        .backgrounds(1, 1280 * 720)
}

fn write_chapters(folder: &Path, lines: usize, opening: &str) -> Result<Project> {
    let ids: Vec<_> = (0..chapters(lines))
        .map(|n| format!("chapter{n}"))
        .collect();
    let order = format!(
        "chapters: [{{ on: chapter, scenes: [{}] }}]\n",
        ids.join(", ")
    );
    let project = Project::create(folder, &order, SCHEMA)?;
    for (chapter, id) in ids.iter().enumerate() {
        let body: String = parts(chapter).map(|part| part.lute()).collect();
        project.document(id, "scene", "", &format!("{opening}{body}"))?;
    }
    Ok(project)
}

/// The same story as the text of one ink file.
pub fn ink(lines: usize) -> String {
    let chapters = chapters(lines);
    let mut ink = String::from("VAR gold = 0\nVAR trust = 0\n-> chapter0\n");
    for chapter in 0..chapters {
        ink += &format!("\n=== chapter{chapter} ===\n");
        for part in parts(chapter) {
            ink += &part.ink(&if (part.number + 1) % PARTS_PER_CHAPTER != 0 {
                format!("part{}", part.number + 1)
            } else if chapter + 1 < chapters {
                format!("chapter{}", chapter + 1)
            } else {
                "END".to_owned()
            });
        }
    }
    ink
}
