//! A sprite that walks in four directions, from one image and a blend tree.

use sinew::Step;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sprout = sinew::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/sprout/sprout.toml"))?;
    let (x, y) = (sprout.float("x")?, sprout.float("y")?);
    let (mut animator, mut step) = (sprout.spawn(), Step::new());

    let mut shown = Vec::new();
    for stick in [[0.0, -1.0], [0.9, -0.3], [0.2, 1.0], [-1.0, 0.0]] {
        animator.set(x, stick[0])?;
        animator.set(y, stick[1])?;
        animator.advance(1.0 / 8.0, &mut step)?;

        // A renderer draws `sprite.quad(0.5)`, textured with `sprite.sheet().image()`.
        let sprite = step.sprite("Body").ok_or("nothing animates `Body`")?;
        println!(
            "{stick:?}: {}, pivot {:?}, UV {:.3?}",
            sprite.name(),
            sprite.pivot(),
            sprite.uv()
        );
        shown.push(sprite.index());
    }

    // Each turn changes the row, and the stride carries on from column to column.
    assert_eq!(shown, [1, 10, 7, 12]);
    Ok(())
}
