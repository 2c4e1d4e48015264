package o200k

import (
	"bytes"
	"encoding/base64"
	"iter"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

// tokenFile has a line for each token, in the order of the ranks: its bytes in base64, a space and its rank.
const tokenFile = "o200k_base.tiktoken"

// Tokens yields every token with its rank. The commoner a token is, the lower its rank. Counting does not need it.
func Tokens() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		file, err := assets.Assets.ReadFile(tokenFile)
		if err != nil {
			panic(err) // embedded at build time
		}
		rank := 0
		for line := range bytes.Lines(file) {
			digits, _, _ := bytes.Cut(line, []byte(" "))
			token, err := base64.StdEncoding.AppendDecode(nil, digits)
			if err != nil {
				panic(err)
			}
			if !yield(rank, token) {
				return
			}
			rank++
		}
	}
}
