package digest

import (
	"os"
	"strconv"
)

func tune(name string, v float32) float32 {
	if f, err := strconv.ParseFloat(os.Getenv("T_"+name), 32); err == nil {
		return float32(f)
	}
	return v
}

var Tune = tune
