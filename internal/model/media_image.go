package model

import (
	"encoding/binary"
	"strings"
)

// imageSize reads the size from a PNG, GIF, JPEG or WebP header. The image packages would
// do for the first three, but they work at start-up and refuse valid variants such as 12-bit JPEG.
func imageSize(file encoded) (width, height int) {
	head := file.read(0, 30)
	switch magic := string(head); {
	case len(head) >= 24 && strings.HasPrefix(magic, "\x89PNG\r\n\x1a\n") && magic[12:16] == "IHDR":
		const legal = 1<<31 - 1
		return int(binary.BigEndian.Uint32(head[16:]) & legal), int(binary.BigEndian.Uint32(head[20:]) & legal)
	case len(head) >= 10 && strings.HasPrefix(magic, "GIF8"):
		return littleEndian(head[6:8]), littleEndian(head[8:10])
	case strings.HasPrefix(magic, "\xff\xd8"):
		return jpegSize(file)
	case len(head) >= 25 && magic[:4] == "RIFF" && magic[8:12] == "WEBP":
		return webpSize(head)
	}
	return 0, 0
}

// jpegSize hops from segment to segment until the one that starts the frame.
func jpegSize(file encoded) (width, height int) {
	for offset := 2; ; {
		segment := file.read(offset, 9)
		if len(segment) < 9 || segment[0] != 0xff {
			return 0, 0
		}
		switch marker := segment[1]; {
		case marker == 0xff: // padding
			offset++
		case marker&0xf0 == 0xc0 && marker != 0xc4 && marker != 0xc8 && marker != 0xcc:
			return int(binary.BigEndian.Uint16(segment[7:])), int(binary.BigEndian.Uint16(segment[5:]))
		default:
			offset += 2 + int(binary.BigEndian.Uint16(segment[2:]))
		}
	}
}

func webpSize(head []byte) (width, height int) {
	const bits14 = 1<<14 - 1
	switch chunk := string(head[12:16]); {
	case chunk == "VP8 " && len(head) >= 30:
		return littleEndian(head[26:28]) & bits14, littleEndian(head[28:30]) & bits14
	case chunk == "VP8L":
		both := littleEndian(head[21:25])
		return both&bits14 + 1, both>>14&bits14 + 1
	case chunk == "VP8X" && len(head) >= 30:
		return littleEndian(head[24:27]) + 1, littleEndian(head[27:30]) + 1
	}
	return 0, 0
}

func littleEndian(digits []byte) int {
	n := 0
	for i, b := range digits {
		n |= int(b) << (8 * i)
	}
	return n
}
