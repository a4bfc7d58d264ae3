// A grid of frames that plays from the time alone. `Flipbook::to_bytes` fills this struct.
struct Flipbook {
    // In pixels.
    @align(16) image: vec2<u32>,
    // Columns and rows.
    grid: vec2<u32>,
    // Cells a second.
    scroll: vec2<f32>,
    // Frames a second.
    speed: f32,
    count: u32,
    // Pixels between the cells, and round them all.
    padding: u32,
    margin: u32,
}

// floor(time * speed) mod count.
fn flipbook_frame(book: Flipbook, time: f32) -> u32 {
    let steps = floor(time * book.speed);
    let along = u32(min(abs(steps), 4e9)) % book.count;
    return select(along, book.count - along, steps < 0.0 && along > 0u);
}

// Where to read the image, for the point `uv` of a quad. Call it for each fragment: it wraps within
// the cell, and stays half a pixel inside so that a linear filter never reads a neighbour.
fn flipbook_uv(book: Flipbook, time: f32, uv: vec2<f32>) -> vec2<f32> {
    let frame = flipbook_frame(book, time);
    let place = vec2(frame % book.grid.x, frame / book.grid.x);
    let span = book.image - 2u * book.margin + book.padding;
    let start = vec2<f32>(book.margin + place * span / book.grid);
    let size = vec2<f32>(span / book.grid - book.padding);

    let moved = uv + fract(book.scroll * time);
    let within = select(fract(moved), moved, moved == saturate(moved));
    return (start + clamp(within * size, vec2(0.5), size - 0.5)) / vec2<f32>(book.image);
}
