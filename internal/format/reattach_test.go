package format_test

import (
	"fmt"
	"testing"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/source"
)

func TestAppendedRecordsLeaveARecordThatIsTakenOut(t *testing.T) {
	record := func(id, parent string) string { return fmt.Sprintf(`{"parentUuid":%q,"uuid":%q}`+"\n", parent, id) }
	original := record("a", "") + record("b", "a") + record("c", "b")
	for _, c := range []struct{ name, compacted, appended, want string }{
		{"at the end", original + record("added", "a"), record("d", "added") + record("e", "d"), record("d", "c") + record("e", "d")},
		{
			"in the middle", record("a", "") + record("b", "a") + record("added", "a") + record("c", "added"),
			record("d", "added") + `{"leafUuid":"added"}` + `{"compactMetadata":{"preservedMessages":{"uuids":["added","c"]}}}`,
			record("d", "b") + `{"leafUuid":"b"}` + `{"compactMetadata":{"preservedMessages":{"uuids":["c"]}}}`,
		},
		{"never there", original + record("added", "a"), record("d", "unknown"), record("d", "unknown")},
	} {
		restored := source.FromText("", []byte(original+c.appended))
		splices := format.Reattach(source.FromText("", []byte(c.compacted+c.appended)), restored, int64(len(original)))
		if got := restored.Excerpt(restored.All(), splices); got != original+c.want {
			t.Errorf("%s: got\n%s", c.name, got)
		}
	}
}
