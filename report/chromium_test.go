package report_test

import (
	"bufio"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// chromium drives one tab over the DevTools protocol, on the pipes that the browser offers for it.
type chromium struct {
	commands *os.File
	answers  *bufio.Reader
	session  string
	lastID   int
	touch    bool
	// faults are the page's exceptions and log entries, and its requests for anything but itself.
	faults []string
}

func startChromium(t *testing.T) *chromium {
	t.Helper()
	var program string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil && program == "" {
			program = path
		}
	}
	if program == "" || runtime.GOOS == "windows" || testing.Short() {
		t.Skip("needs Chromium on the PATH, a system that passes pipes to it, and no -short")
	}
	home, err := os.MkdirTemp("", "winnow-chromium") // not t.TempDir, which fails if one of its processes is slow to stop writing
	must(t, err)
	browser := exec.Command(program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--window-size=1200,900", "--user-data-dir="+home)
	if os.Geteuid() == 0 {
		browser.Args = append(browser.Args, "--no-sandbox") // it does not start as root otherwise
	}
	commandsIn, commands, err := os.Pipe()
	must(t, err)
	answers, answersOut, err := os.Pipe()
	must(t, err)
	browser.ExtraFiles = []*os.File{commandsIn, answersOut}
	must(t, browser.Start())
	must(t, commandsIn.Close())
	must(t, answersOut.Close())
	must(t, answers.SetReadDeadline(time.Now().Add(5*time.Minute)))
	t.Cleanup(func() {
		_ = commands.Close() // which ends the browser
		stuck := time.AfterFunc(10*time.Second, func() { _ = browser.Process.Kill() })
		_ = browser.Wait()
		stuck.Stop()
		_ = answers.Close()
		_ = os.RemoveAll(home)
	})

	c := &chromium{commands: commands, answers: bufio.NewReader(answers)}
	target := c.call(t, "Target.createTarget", params{"url": "about:blank"}).Get("targetId").Str
	c.session = c.call(t, "Target.attachToTarget", params{"targetId": target, "flatten": true}).Get("sessionId").Str
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		c.call(t, domain+".enable", nil)
	}
	c.call(t, "Emulation.setFocusEmulationEnabled", params{"enabled": true})
	return c
}

type params map[string]any

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c *chromium) send(t *testing.T, method string, arguments params) {
	t.Helper()
	c.lastID++
	command, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  params `json:"params,omitempty"`
	}{c.lastID, c.session, method, arguments})
	must(t, err)
	_, err = c.commands.Write(append(command, 0))
	must(t, err)
}

// await reads messages until one is wanted, and notes the faults among them.
func (c *chromium) await(t *testing.T, wanted func(gjson.Result) bool) gjson.Result {
	t.Helper()
	for {
		text, err := c.answers.ReadString(0)
		must(t, err)
		message := gjson.Parse(text)
		switch method := message.Get("method").Str; {
		case message.Get("error").Exists():
			t.Fatal(text)
		case wanted(message):
			return message
		case method == "Runtime.exceptionThrown", method == "Log.entryAdded",
			method == "Network.requestWillBeSent" && message.Get("params.loaderId").Str != message.Get("params.requestId").Str:
			c.faults = append(c.faults, text)
		}
	}
}

func (c *chromium) call(t *testing.T, method string, arguments params) gjson.Result {
	t.Helper()
	c.send(t, method, arguments)
	return c.await(t, func(message gjson.Result) bool { return int(message.Get("id").Int()) == c.lastID }).Get("result")
}

// open shows a page, and fails the test at its end if the page had any fault.
func (c *chromium) open(t *testing.T, page []byte) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	must(t, os.WriteFile(path, page, 0o600))
	c.send(t, "Page.navigate", params{"url": (&url.URL{Scheme: "file", Path: path}).String()})
	c.await(t, func(message gjson.Result) bool { return message.Get("method").Str == "Page.loadEventFired" })
	t.Cleanup(func() {
		for _, fault := range c.faults {
			t.Error(fault)
		}
		c.faults = nil
	})
}

// eval returns an expression's value as text, once the page has been drawn. In it, $ and $$ find elements.
func (c *chromium) eval(t *testing.T, expression string) string {
	t.Helper()
	const prelude = `const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];
		await new Promise(requestAnimationFrame); await new Promise(requestAnimationFrame);`
	answer := c.call(t, "Runtime.evaluate", params{"expression": "(async () => {" + prelude + "return String((" + expression + "))})()", "awaitPromise": true})
	if problem := answer.Get("exceptionDetails.exception.description"); problem.Exists() {
		t.Fatalf("%s: %s", expression, problem.Str)
	}
	return answer.Get("result.value").Str
}

func (c *chromium) expect(t *testing.T, expression, want string) {
	t.Helper()
	if got := c.eval(t, expression); got != want {
		t.Errorf("%s\n got %q\nwant %q", expression, got, want)
	}
}

// resize sets the screen's width. A narrow one is a phone's, which is tapped and not clicked.
func (c *chromium) resize(t *testing.T, width int) {
	t.Helper()
	c.touch = width < 500
	c.call(t, "Emulation.setDeviceMetricsOverride", params{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": c.touch})
	c.call(t, "Emulation.setTouchEmulationEnabled", params{"enabled": c.touch})
}

// click scrolls to the element that an expression gives, and clicks or taps its middle. It fails if that is hidden or covered.
func (c *chromium) click(t *testing.T, element string) {
	t.Helper()
	at := gjson.Parse(c.eval(t, `((e) => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
		return JSON.stringify({x, y, reached: e.contains(document.elementFromPoint(x, y))});
	})(`+element+`)`))
	if !at.Get("reached").Bool() {
		t.Fatalf("%s cannot be reached, at %s", element, at)
	}
	// A tap becomes a click some time after the finger lifts.
	c.eval(t, `window.clicked = false, addEventListener("click", () => (window.clicked = true), {once: true, capture: true})`)
	x, y := at.Get("x").Num, at.Get("y").Num
	if c.touch {
		c.call(t, "Input.dispatchTouchEvent", params{"type": "touchStart", "touchPoints": []params{{"x": x, "y": y}}})
		c.call(t, "Input.dispatchTouchEvent", params{"type": "touchEnd", "touchPoints": []params{}})
		c.waitFor(t, "window.clicked")
		return
	}
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		c.call(t, "Input.dispatchMouseEvent", params{"type": event, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

// press presses keys, each a character or a name such as Tab.
func (c *chromium) press(t *testing.T, keys ...string) {
	t.Helper()
	for _, key := range keys {
		code := map[string]int{"Tab": 9, "Enter": 13, " ": 32, "ArrowRight": 39}[key]
		text := map[string]string{"Enter": "\r"}[key]
		if len(key) == 1 {
			text = key
		}
		c.call(t, "Input.dispatchKeyEvent", params{"type": "keyDown", "key": key, "text": text, "windowsVirtualKeyCode": code})
		c.call(t, "Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code})
	}
}

// typeInto types into a field, or picks from a list by the first letters of an entry.
func (c *chromium) typeInto(t *testing.T, element, text string) {
	t.Helper()
	c.expect(t, element+".focus(), document.activeElement === "+element, "true")
	c.press(t, strings.Split(text, "")...)
}

func (c *chromium) reload(t *testing.T) {
	t.Helper()
	c.send(t, "Page.reload", nil)
	c.await(t, func(message gjson.Result) bool { return message.Get("method").Str == "Page.loadEventFired" })
}

// waitFor waits until an expression is true, for what the page does after an event has been handled.
func (c *chromium) waitFor(t *testing.T, expression string) {
	t.Helper()
	const frames = 300
	for range frames {
		if c.eval(t, expression) == "true" {
			return
		}
	}
	t.Fatalf("%s never came true", expression)
}
