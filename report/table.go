package report

import (
	"slices"
	"strings"
	"sync"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// gutter stands before every column.
const gutter = "  "

// table is rows of plain text, which may come from a transcript.
type table struct {
	columns []column
	rows    [][]string
}

type column struct {
	title string
	right bool
	style style
	// clip shortens a cell where the table is too wide. A column without it is never narrowed.
	clip func(text string, width int) string
}

func newTable(columns ...column) *table { return &table{columns: columns} }

func words(title string) column  { return column{title: title} }
func figure(title string) column { return column{title: title, right: true} }

func clipped(title string, clip func(string, int) string) column {
	return column{title: title, clip: clip}
}

// bars is the column for what bar draws.
var bars = column{style: cyan}

func (c column) in(s style) column {
	c.style = s
	return c
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

// filled returns the table without the columns that have nothing in them.
func (t *table) filled() table {
	kept := table{rows: make([][]string, len(t.rows))}
	for i, c := range t.columns {
		if slices.ContainsFunc(t.rows, func(row []string) bool { return row[i] != "" }) {
			kept.columns = append(kept.columns, c)
			for n, row := range t.rows {
				kept.rows[n] = append(kept.rows[n], row[i])
			}
		}
	}
	return kept
}

// lines lays the table out for a terminal, in at most screenWidth columns.
func (t *table) lines(color bool) []string {
	if len(t.rows) == 0 {
		return nil
	}
	shown := t.filled()
	widths := shown.fit(screenWidth)
	titles, alignment := make([]string, len(widths)), make(tw.Alignment, len(widths))
	for i, c := range shown.columns {
		titles[i], alignment[i] = faint.paint(c.title, color), tw.AlignLeft
		if c.right {
			alignment[i] = tw.AlignRight
		}
		for _, row := range shown.rows {
			row[i] = safeLine(row[i])
			if c.clip != nil {
				row[i] = c.clip(row[i], widths[i])
			}
			row[i] = c.style.paint(row[i], color)
		}
	}
	var lines []string
	for line := range strings.Lines(align(append([][]string{titles}, shown.rows...), alignment)) {
		lines = append(lines, " "+strings.TrimRight(line, " \n")) // cells have a space on each side
	}
	return lines
}

// aligner is shared by all tables, because making a writer takes longer than analyzing a small file.
var aligner struct {
	sync.Mutex
	writer *tablewriter.Table
	text   strings.Builder
}

func align(rows [][]string, alignment tw.Alignment) string {
	aligner.Lock()
	defer aligner.Unlock()
	if aligner.writer == nil {
		bare := tw.Rendition{Borders: tw.BorderNone, Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone}}
		aligner.writer = tablewriter.NewTable(&aligner.text, tablewriter.WithRenderer(renderer.NewBlueprint(bare)),
			tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithTrimSpace(tw.Off), tablewriter.WithEastAsian(tw.Off))
	}
	aligner.text.Reset()
	aligner.writer.Reset()
	aligner.writer.Options(tablewriter.WithAlignment(alignment))
	_ = aligner.writer.Bulk(rows) // neither can fail with strings and a Builder
	_ = aligner.writer.Render()
	return aligner.text.String()
}

// fit returns the columns' widths, narrowing the widest that can be clipped until they fit.
func (t *table) fit(width int) []int {
	widths, total := make([]int, len(t.columns)), 0
	for i, c := range t.columns {
		widths[i] = widthOf(c.title)
		for _, row := range t.rows {
			widths[i] = max(widths[i], min(widthOf(safeLine(row[i])), width))
		}
		total += len(gutter) + widths[i]
	}
	for ; total > width; total-- {
		widest := -1
		for i, c := range t.columns {
			if c.clip != nil && widths[i] > max(1, widthOf(c.title)) && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}
