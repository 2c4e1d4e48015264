package related_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/related"
	"github.com/winnow/winnow/internal/transcript"
)

const followUps = `now add tests for that
Now add tests
yes
ok, go ahead
why?
shorter please
in French
do the same for the other two
can you undo the last change?
that didn't work
it still fails
thanks! what's next?
make it faster
explain that in more detail
Are you sure?
summarize what we did
what did you find?
use a map instead
looks good, ship it
try the second option
what about the edge cases?
Is this safe to do?
how long will that take?
rename the variable to something clearer
who should I tell about this?
👍
2
Füge jetzt Tests dafür hinzu
mach weiter
Kannst du das bitte kürzen?
ahora agrega pruebas para eso
ajoute des tests pour ça
теперь добавь тесты для этого
现在为它添加测试
继续
それのテストを追加して
계속해 주세요`

const unrelated = `What is the capital of Australia?
Write a haiku about autumn leaves
Now write a poem about the ocean
Give me a recipe for banana bread
Plan a trip to Japan and make it cheap
tell me a joke
What time is it in Tokyo?
Is it going to rain in Paris this weekend?
Who won the 2018 World Cup?
How do I train my puppy to sit?
Explain quantum entanglement to a child
Draft a cover letter for a nursing job
Write a Python script that renames my holiday photos
Translate this into Italian: the museum opens at nine
Help me prepare a wedding speech for my sister
Unrelated: how do I repot an orchid?
New topic. What should I read about Roman history?
I need a workout plan for a marathon
What's a good name for a bakery?
Why is the sky blue?
Recommend three science fiction novels
My knee hurts when I climb stairs, what could it be?
Can you explain how vaccines work and why they are safe?
Also, what is a good name for a cat?
Design a logo for a coffee shop
Wie backe ich einen Apfelkuchen?
Schreibe ein Gedicht über den Herbst
¿Cuál es la capital de Perú?
Quelle est la meilleure saison pour visiter le Maroc ?
Напиши стихотворение о море
写一首关于秋天的诗
東京でおすすめのラーメン屋を教えて`

func TestJudge(t *testing.T) {
	for name, onSubject := range map[string]string{
		"incident.json": `Write the postmortem for the checkout incident
What does internal/tax/client.go do on a timeout?
Is the connection pool big enough for Black Friday?
Who owns INC-4172?
Write a unit test for the tax quote
update the changelog
Draft a message to payments about the seven card holds
Wie groß ist der Pool von checkout?
Write a postmortem
Schreibe einen Bericht über den Ausfall
Escribe un informe sobre la caída del servicio de pagos
Напиши отчёт об инциденте
为这次故障写一份复盘报告`,
		"support.json": `Where is my replacement?
Has A-4398 been refunded?
When will billing reply?
I'd like to speak to a manager
Can I get a receipt for the refund?
The grinder is making a noise too
¿Cuándo llega R-20956?
Wann bekomme ich mein Geld zurück?
Quand vais-je recevoir mon remboursement ?
我的退款什么时候到账`,
	} {
		session := open(t, filepath.Join("..", "..", "testdata", "transcripts", name))
		for request := range strings.SplitSeq(followUps+"\n"+onSubject, "\n") {
			if relation, reason := related.Judge(session, request); relation == related.Unrelated {
				t.Errorf("%s: %q: %s", name, request, reason)
			}
		}
		for request := range strings.SplitSeq(unrelated, "\n") {
			if relation, reason := related.Judge(session, request); relation != related.Unrelated {
				t.Errorf("%s: %q: %s", name, request, reason)
			}
		}
	}
}

func open(t *testing.T, path string) *transcript.Transcript {
	t.Helper()
	r, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	file, err := format.Open(r, format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return file.Transcripts[0]
}
