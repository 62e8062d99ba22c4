//! Puts finished cells on the screen.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Widget, Wrap};

use crate::player::bindings::Canvas;

/// A cell is taken to be twice as tall as it is wide.
pub const HALF_BLOCK_CELL: [u32; 2] = [1, 2];

/// The largest part of `area`, centred, that has the canvas's shape and at most `max_size` pixels.
pub fn fit(canvas: Canvas, area: Rect, cell: [u32; 2], max_size: [u32; 2]) -> Rect {
    let (canvas, cells) = ([canvas.width, canvas.height], [area.width, area.height]);
    let room = [0, 1].map(|axis| u32::from(cells[axis]).min(max_size[axis] / cell[axis]));
    let [across, down] = [0, 1].map(|axis| (room[axis] * cell[axis]) as f32 / canvas[axis] as f32);
    let [width, height] = [0, 1].map(|axis| {
        let wanted = canvas[axis] as f32 * across.min(down) / cell[axis] as f32;
        (wanted.round() as u16).min(room[axis] as u16)
    });
    Rect::new(
        area.x + (area.width - width) / 2,
        area.y + (area.height - height) / 2,
        width,
        height,
    )
}

/// Copies `cells` over `area`, repeating or dropping some if the sizes differ.
pub fn stretch(cells: &Buffer, area: Rect, buffer: &mut Buffer) {
    let scaled = |offset: u16, from: u16, to: u16| {
        (u32::from(offset) * u32::from(to) / u32::from(from)) as u16
    };
    for at in area.intersection(buffer.area).positions() {
        let x = scaled(at.x - area.x, area.width, cells.area.width);
        let y = scaled(at.y - area.y, area.height, cells.area.height);
        if let Some(cell) = cells.cell((x, y)) {
            buffer[at].clone_from(cell);
        }
    }
}

/// Stands in for a video, which a terminal cannot play.
pub fn film_card(label: &str, area: Rect, buffer: &mut Buffer) {
    let label = Line::from(label);
    let width = u16::try_from(label.width() + 8).unwrap_or(u16::MAX).max(24);
    let card = area.centered(Constraint::Length(width), Constraint::Length(5));
    let frame = Block::bordered()
        .border_type(BorderType::Rounded)
        .title(Line::from(" ► Video ").centered())
        .padding(Padding::top(1));
    Clear.render(card, buffer);
    Paragraph::new(label)
        .centered()
        .wrap(Wrap { trim: true })
        .block(frame)
        .style(Style::new().fg(Color::White).bg(Color::Black))
        .render(card, buffer);
}
