use sinew_preview::Error;
use sinew_preview::diagram::NodeKind::*;
use sinew_preview::diagram::{Diagram, Edge, Format, Node, Panel};

use crate::support::{decode_png, dice, fallback_font};

type Point = [f32; 2];

/// A rectangle of the SVG, with the first text drawn after it.
#[derive(Debug)]
struct Shape {
    class: String,
    text: String,
    min: Point,
    max: Point,
}

impl Shape {
    /// Whether a point is in it after it has grown by `slack`.
    fn holds(&self, point: Point, slack: f32) -> bool {
        (0..2).all(|axis| (self.min[axis] - slack..=self.max[axis] + slack).contains(&point[axis]))
    }

    fn has_on_border(&self, point: Point) -> bool {
        self.holds(point, 0.2) && !self.holds(point, -0.2)
    }

    fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] < other.max[axis] && other.min[axis] < self.max[axis])
    }
}

/// What a viewer finds in the SVG. Lines and tips are in the order of the edges.
#[derive(Default)]
struct Seen {
    size: Point,
    shapes: Vec<Shape>,
    texts: Vec<String>,
    /// Each path's points, control points included.
    lines: Vec<Vec<Point>>,
    tips: Vec<Point>,
    dashed: Vec<bool>,
}

fn points(data: &str) -> Vec<Point> {
    let numbers = data.split(['M', 'L', 'C', ' ', ',']).filter(|number| !number.is_empty());
    numbers.map(|number| number.parse().unwrap()).collect::<Vec<f32>>().as_chunks().0.to_vec()
}

impl Seen {
    fn of(panels: &[Panel]) -> Self {
        let svg = Diagram::new(panels).to_svg().unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let mut seen = Self::default();
        for element in document.descendants().filter(|node| node.is_element()) {
            let pair = |names: [&str; 2]| {
                names.map(|name| element.attribute(name).unwrap().parse::<f32>().unwrap())
            };
            match (element.tag_name().name(), element.attribute("class")) {
                ("svg", _) => seen.size = pair(["width", "height"]),
                ("rect", None) => {}
                ("rect", Some(class)) => {
                    let (min, size) = (pair(["x", "y"]), pair(["width", "height"]));
                    let text = element.next_siblings().find(|next| next.has_tag_name("text"));
                    let text = text.and_then(|text| text.text()).unwrap_or_default().into();
                    seen.shapes.push(Shape {
                        class: class.into(),
                        text,
                        min,
                        max: [min[0] + size[0], min[1] + size[1]],
                    });
                }
                ("path", _) => {
                    seen.lines.push(points(element.attribute("d").unwrap()));
                    seen.dashed.push(element.has_attribute("stroke-dasharray"));
                }
                ("polygon", _) => seen.tips.push(points(element.attribute("points").unwrap())[0]),
                ("text", _) => seen.texts.push(element.text().unwrap().into()),
                other => panic!("unexpected {other:?}"),
            }
        }
        seen
    }

    fn of_class<'a>(&'a self, classes: &'a [&str]) -> impl Iterator<Item = &'a Shape> {
        self.shapes.iter().filter(|shape| classes.contains(&shape.class.as_str()))
    }

    fn node(&self, name: &str) -> Option<&Shape> {
        self.of_class(&["state", "start", "any-state", "entry", "exit", "cluster"])
            .find(|shape| shape.text == name)
    }

    /// Whether `point` is on a label whose tag names `name`.
    fn tagged(&self, point: Point, name: &str) -> bool {
        let mut labels = self.shapes.windows(2).filter(|pair| pair[1].class == "tag");
        labels.any(|pair| pair[0].has_on_border(point) && pair[1].text.ends_with(name))
    }

    fn assert_shows(&self, panel: &Panel) {
        let boxes: Vec<_> = panel.nodes.iter().map(|node| self.node(&node.label)).collect();
        for (node, shape) in panel.nodes.iter().zip(&boxes) {
            assert!(shape.is_some() || node.kind == AnyState);
            let frame = node.parent.map_or(&self.shapes[0], |parent| boxes[parent].unwrap());
            assert!(
                shape.is_none_or(
                    |shape| frame.holds(shape.min, -5.0) && frame.holds(shape.max, -5.0)
                ),
                "{node:?}"
            );
        }
        assert_eq!(self.lines.len(), panel.edges.len());
        for (index, edge) in panel.edges.iter().enumerate() {
            for (node, point) in [(edge.from, self.lines[index][0]), (edge.to, self.tips[index])] {
                let touches = boxes[node].is_some_and(|shape| shape.has_on_border(point));
                assert!(touches || self.tagged(point, &panel.nodes[node].label), "{edge:?}");
            }
            assert_eq!(self.dashed[index], edge.muted);
        }
    }

    /// No box lies on another, no line runs through a node, and no two arrowheads meet.
    fn assert_clear(&self) {
        let solid: Vec<_> =
            self.of_class(&["state", "start", "any-state", "entry", "exit", "label"]).collect();
        for (index, shape) in solid.iter().enumerate() {
            assert!(!solid[..index].iter().any(|other| other.overlaps(shape)), "{shape:?}");
        }
        for pair in self.lines.iter().flat_map(|line| line.windows(2)) {
            let [min, max] = [f32::min, f32::max]
                .map(|pick| [0, 1].map(|axis| pick(pair[0][axis], pair[1][axis])));
            let stretch = Shape {
                class: String::new(),
                text: String::new(),
                min: min.map(|c| c + 0.2),
                max: max.map(|c| c - 0.2),
            };
            assert!(
                !solid.iter().any(|shape| shape.class != "label" && shape.overlaps(&stretch)),
                "{pair:?}"
            );
        }
        for (index, tip) in self.tips.iter().enumerate() {
            assert!(
                self.tips[..index]
                    .iter()
                    .all(|other| (other[0] - tip[0]).hypot(other[1] - tip[1]) > 8.0)
            );
        }
    }
}

/// States that can all be reached, then random edges, and last a dozen from Any State.
fn machine(seed: u64, states: usize, edges: usize, clusters: usize) -> Panel {
    let mut roll = dice(seed);
    let mut panel = Panel::new("Base");
    for index in 0..clusters + states {
        let kind = if index < clusters {
            Cluster
        } else if index == clusters {
            Start
        } else {
            State
        };
        let parent = roll(index.min(clusters) + 1).checked_sub(1);
        panel.add(Node::new(kind, format!("N{index}.")).with_detail("clip").inside(parent));
    }
    let count = panel.nodes.len();
    let any = panel.add(Node::new(AnyState, "Any State"));
    for index in 0..edges + 12.min(states / 3) {
        let (from, to) = match index + 1 {
            next if next > edges => (any, roll(count)),
            next if next < count => (roll(next), next),
            _ => (roll(count), roll(count)),
        };
        let label = ["", "jump", "speed > 0.1 and grounded and not crouching\nexit 0.9"][roll(3)];
        panel.edges.push(Edge::new(from, to, label).muted(roll(9) == 0));
    }
    panel
}

#[test]
fn every_node_and_edge_is_shown_in_its_place_and_clear_of_the_rest() {
    for seed in 0..120 {
        let states = 1 + seed as usize % 14;
        let panel = machine(seed, states, states * (seed as usize % 4), seed as usize % 5);
        let seen = Seen::of(std::slice::from_ref(&panel));
        seen.assert_shows(&panel);
        seen.assert_clear();
    }
}

#[test]
fn forty_states_fit_a_screen_or_two_and_five_hundred_a_wall() {
    for (states, edges, clusters, side) in
        [(40, 100, 0, 3200.0), (40, 100, 4, 6000.0), (500, 1200, 0, 12_000.0), (500, 0, 0, 4000.0)]
    {
        let panel = machine(3, states, edges, clusters);
        let seen = Seen::of(std::slice::from_ref(&panel));
        seen.assert_shows(&panel);
        seen.assert_clear();
        assert!(seen.size[0].max(seen.size[1]) < side, "{states}: {:?}", seen.size);
        assert_eq!(seen.of_class(&["tag"]).filter(|tag| tag.text == "Any State").count(), 12);
    }
}

#[test]
fn a_long_chain_wraps_round() {
    let mut panel = machine(0, 500, 0, 0);
    panel.edges = (1..500).map(|next| Edge::new(next - 1, next, "next")).collect();
    let seen = Seen::of(std::slice::from_ref(&panel));
    seen.assert_shows(&panel);
    assert!(seen.size[0].max(seen.size[1]) < 8000.0, "{:?}", seen.size);
}

fn jumper() -> Panel {
    let mut panel = Panel::new("Base");
    let nodes =
        [(Exit, "Exit"), (State, "Jump"), (Start, "Move"), (Entry, "Entry"), (AnyState, "Any")];
    let [exit, jump, walk, entry, any] = nodes.map(|(kind, name)| panel.add(Node::new(kind, name)));
    panel.nodes[walk].detail = "locomotion".into();
    let edges = [
        (entry, walk, ""),
        (walk, jump, "jump"),
        (walk, jump, "vault"),
        (jump, jump, "again"),
        (jump, exit, "done"),
        (any, jump, "hit"),
    ];
    panel.edges = edges.map(|(from, to, label)| Edge::new(from, to, label)).into();
    panel
}

#[test]
fn a_small_machine_reads_from_left_to_right_with_every_edge_in_full() {
    let seen = Seen::of(&[jumper()]);
    seen.assert_shows(&jumper());
    assert!(
        ["Entry", "Move", "Jump", "Exit"]
            .map(|name| seen.node(name).unwrap().min[0])
            .is_sorted_by(|a, b| a < b)
    );
    assert_eq!(seen.of_class(&["tag"]).count(), 0);
    let labels: Vec<_> = seen.of_class(&["label"]).map(|label| label.text.as_str()).collect();
    assert_eq!(labels, ["jump", "vault", "again", "done", "hit"]);
    assert!(seen.texts.contains(&"locomotion".into()));
}

#[test]
fn panels_are_stacked_under_their_titles() {
    let seen = Seen::of(&[jumper(), Panel::new("Arms")]);
    let panels: Vec<_> = seen.of_class(&["panel"]).collect();
    assert_eq!([&panels[0].text, &panels[1].text], ["Base", "Arms"]);
    assert!(panels[0].max[1] < panels[1].min[1] && panels[1].max[1] < seen.size[1]);
    assert_eq!(decode_png(&Diagram::default().to_png().unwrap()).len(), 1);
}

#[test]
fn names_stay_text() {
    let names = [
        (r#"<script>&amp;"'"#, r#"<script>&amp;"'"#),
        ("]]></text><!--", "]]></text><!--"),
        ("走路", "走路"),
        ("a\0\u{1B}\u{FFFF}b", "a\u{FFFD}\u{FFFD}\u{FFFD}b"),
    ];
    for (name, shown) in names {
        let mut panel = Panel::new(name);
        panel.add(Node::new(State, name).with_detail(name));
        panel.edges.push(Edge::new(0, 0, name));
        assert_eq!(Seen::of(&[panel]).texts, [shown; 4]);
    }
}

#[test]
fn long_text_is_wrapped_and_cut() {
    let mut panel = Panel::new("Base");
    panel.add(Node::new(State, "W".repeat(10_000)));
    panel.edges.push(Edge::new(0, 0, "speed and ".repeat(10_000)));
    let seen = Seen::of(&[panel]);
    assert_eq!(seen.texts.len(), 2 + 6);
    assert!(seen.texts[1].ends_with("W…") && seen.texts[7].ends_with('…') && seen.size[0] < 800.0);
}

#[test]
fn the_same_diagram_gives_the_same_bytes() {
    for (format, states) in [(Format::Svg, 40), (Format::Png, 6)] {
        let [first, second] = [(); 2]
            .map(|()| Diagram::new([machine(5, states, states * 2, 2)]).render(format).unwrap());
        assert!(first == second);
    }
}

#[test]
fn the_png_is_the_svg_at_twice_the_size() {
    let seen = Seen::of(&[jumper()]);
    let picture = decode_png(&Diagram::new([jumper()]).to_png().unwrap()).remove(0);
    assert_eq!([picture.width, picture.height()], seen.size.map(|side| 2 * side as usize));
    let Shape { min, max, .. } = seen.node("Move").unwrap();
    let [left, top, right, bottom] = [min[0], min[1], max[0], max[1]].map(|c| (2.0 * c) as usize);
    let start = picture.crop(left, top, right - left, bottom - top);
    assert!(
        start.count(|[red, _, blue]| red > 240 && blue < 180) > start.pixels.len() * 3 / 4,
        "orange"
    );
    assert!(start.count(|[red, ..]| red < 80) > 200, "its name");
    for [x, y] in seen.tips {
        let near = picture.crop(2 * x as usize - 12, 2 * y as usize - 2, 24, 4);
        assert!(near.count(|[red, ..]| red < 100) > 20, "an arrowhead");
    }
}

#[test]
fn a_png_uses_the_fallback_font() {
    let mut diagram = Diagram::new([Panel::new("走")]);
    let ink =
        |diagram: &Diagram| decode_png(&diagram.to_png().unwrap())[0].count(|[red, ..]| red < 80);
    let without = ink(&diagram);
    diagram.fallback_font = Some(fallback_font());
    assert!(without > 0 && ink(&diagram) == 34 * 34);
}

#[test]
fn wrong_indices_and_excess_are_refused() {
    let refusal = |change: fn(&mut Panel)| {
        let mut panel = jumper();
        change(&mut panel);
        Diagram::new([panel]).to_svg().unwrap_err().to_string()
    };
    assert_eq!(
        refusal(|panel| panel.edges[2].to = 5),
        r#"in panel "Base", both ends of edge 2 must be among its 5 nodes"#
    );
    assert!(
        refusal(|panel| panel.nodes[1].parent = Some(0)).contains(r#"the parent of node "Jump""#)
    );
    assert!(
        refusal(|panel| panel.nodes[1] = Node::new(Cluster, "Loop").inside(1))
            .contains("before it")
    );
    assert!(refusal(|panel| panel.nodes.resize(5001, Node::new(State, ""))).contains("to 5000"));
    let nest = |panel: &mut Panel| {
        panel.nodes =
            (0..99usize).map(|at| Node::new(Cluster, "").inside(at.checked_sub(1))).collect()
    };
    assert!(refusal(nest).contains("nesting of clusters is 65"));
    assert!(matches!(
        Diagram::new(vec![Panel::new(""); 1000]).to_png(),
        Err(Error::DiagramTooLarge)
    ));
    assert_eq!(Format::from_path("a.SVG").unwrap(), Format::Svg);
    assert!(Format::from_path("a.gif").unwrap_err().to_string().ends_with("use .svg or .png"));
}
