// One student's feedback, on exactly two pages. It follows layout.typ.

#let entry(title, body) = block(width: 100%, spacing: 0pt, inset: (bottom: 1.1em), {
  block(width: 100%, below: 0.5em, inset: 0.35em, fill: tint, sans(title))
  body
})

// Fills columns of the given heights, in order, until an entry finds no room.
// Returns the column of each up to there: none for one that is too tall for any.
#let packed(heights, rooms) = {
  let (column, used, placed) = (0, 0pt, ())
  for height in heights {
    let next = range(column, rooms.len()).find(i => height + if i == column { used } else { 0pt } <= rooms.at(i))
    if next == none and height <= calc.max(..rooms) { break }
    if next != none { (column, used) = (next, height + if next == column { used } else { 0pt }) }
    placed.push(next)
  }
  placed
}

// `entries` are set in `full` if all then fit, and otherwise in `brief`, as many as fit. The rest are
// listed by their `short` form.
// Nothing flows: every column is a box of fixed size, so no student can run on to another's sheet.
#let handout(name, details, score, left-out, entries) = context {
  set text(size: 8.7pt)
  context {
    let (wide, tall) = (page.width - 2 * side, page.height - above - below)
    let width = (wide - gutter) / 2
    let head = block(width: wide, stroke: (bottom: 1pt), inset: (bottom: 0.6em), {
      grid(columns: (1fr, auto), column-gutter: 1em, text(size: 14pt, bold(name)), text(size: 14pt, bold(score)))
      small(details)
    })
    let front = tall - measure(head).height - clearance
    let measured(form) = {
      let bodies = entries.map(one => one.at(form)).filter(body => body != none)
      (bodies, bodies.map(body => measure(body, width: width).height))
    }
    let (bodies, heights) = measured("full")
    if packed(heights, (front, front, tall, tall)).filter(at => at != none).len() < entries.len() {
      (bodies, heights) = measured("brief")
    }
    let note(placed) = {
      let rest = entries.enumerate().filter(((i, _)) => placed.at(i, default: none) == none).map(array.last)
      let listed = rest.sorted(key: one => one.position).slice(0, calc.min(rest.len(), 150)).map(one => box(one.short)).join(", ")
      if rest.len() > 0 {
        block(width: wide, stroke: (top: 0.6pt), inset: (top: 0.6em), {
          par(sans(left-out.replace("#", str(rest.len()))))
          par(listed + if rest.len() > 150 { ", …" })
        })
      }
    }
    // The note takes room from the back, which may leave out more, and so lengthen the note.
    let (back, placed) = (tall, packed(heights, (front, front, tall, tall)))
    while note(placed) != none and back + measure(note(placed)).height > tall + 0.01pt {
      back = tall - measure(note(placed)).height
      placed = packed(heights, (front, front, back, back))
    }
    let column(number, y) = place(dx: calc.rem(number, 2) * (width + gutter), dy: y, block(
      width: width,
      for (body, at) in bodies.zip(placed) { if at == number { body } },
    ))
    let foot = place(bottom, dy: 8mm, small(name + " · " + details))
    block(width: wide, height: tall, { place(head); column(0, tall - front); column(1, tall - front) })
    block(width: wide, height: tall, { column(2, 0pt); column(3, 0pt); place(bottom, note(placed)); foot })
  }
}
