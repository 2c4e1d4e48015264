//go:build !purego

#include "textflag.h"

DATA  quotes<>(SB)/4, $0x22222222
GLOBL quotes<>(SB), RODATA|NOPTR, $4
DATA  backslashes<>(SB)/4, $0x5c5c5c5c
GLOBL backslashes<>(SB), RODATA|NOPTR, $4
DATA  lastControls<>(SB)/4, $0x1f1f1f1f
GLOBL lastControls<>(SB), RODATA|NOPTR, $4

// MASK gathers the comparisons of a block's two halves into 64 bits.
#define MASK(low, high, to) \
	VPMOVMSKB low, to \
	VPMOVMSKB high, DX \
	SHLQ      $32, DX \
	ORQ       DX, to

// CLASSIFY compares half a block with backslashes, with what may follow one, and with quotes and control characters.
#define CLASSIFY(half, backslash, follower, special) \
	VPCMPEQB half, Y9, backslash \
	VPSHUFB  half, Y11, follower \
	VPCMPEQB half, follower, follower \
	VPMINUB  half, Y10, special \
	VPCMPEQB half, special, special \
	VPCMPEQB half, Y8, half \
	VPOR     half, follower, follower \
	VPOR     half, special, special

// Each character that may follow a backslash, at the place that its lowest four bits give, but for the quote, whose place r has.
// No other place holds a byte that leads to it.
DATA  followers<>+0(SB)/1, $1
DATA  followers<>+2(SB)/1, $0x72
DATA  followers<>+4(SB)/1, $0x74
DATA  followers<>+12(SB)/1, $0x5c
DATA  followers<>+14(SB)/1, $0x6e
GLOBL followers<>(SB), RODATA|NOPTR, $16

// func skipBlocks(src []byte, i int) (next int, escaped bool)
TEXT ·skipBlocks(SB), NOSPLIT, $0-41
	MOVQ  src_base+0(FP), SI
	MOVQ  src_len+8(FP), DI
	MOVQ  i+24(FP), AX
	SUBQ  $64, DI              // where the last block starts
	XORL  R8, R8               // 1 if the block before ended with the backslash of an escape
	XORL  R13, R13             // not 0 once an escape has been passed
	CMPB  ·hasAVX2(SB), $0
	JEQ   done
	VPBROADCASTD   quotes<>(SB), Y8
	VPBROADCASTD   backslashes<>(SB), Y9
	VPBROADCASTD   lastControls<>(SB), Y10
	VBROADCASTI128 followers<>(SB), Y11

block:
	CMPQ    AX, DI
	JGT     nearEnd
	PREFETCHT0 4096(SI)(AX*1)  // the processor does not do so across the pages of a mapped file
	VMOVDQU (SI)(AX*1), Y0
	VMOVDQU 32(SI)(AX*1), Y1
	CLASSIFY(Y0, Y2, Y4, Y6)
	CLASSIFY(Y1, Y3, Y5, Y7)
	MASK(Y2, Y3, R9)
	MASK(Y4, Y5, R10)
	MASK(Y6, Y7, R11)

	// Of the backslashes in R9, leave those that open an escape in BX, and the escaped characters in R12. In a run every other
	// backslash opens an escape. Adding a run's first bit to it clears it, which tells the runs that start at even places from the others.
	MOVQ R8, BX
	NOTQ BX
	ANDQ BX, R9
	LEAQ (R9)(R9*1), BX
	NOTQ BX
	ANDQ R9, BX
	MOVQ $0x5555555555555555, R12
	ANDQ R12, BX
	ADDQ R9, BX
	XORQ R12, BX
	ANDQ R9, BX
	LEAQ (R8)(BX*2), R12

	// Stop at an escaped character that may not follow a backslash (R10), or at an unescaped quote or control character (R11).
	NOTQ R10
	XORQ R11, R10
	ANDQ R12, R10
	XORQ R11, R10
	JNZ  stop
	ORQ  BX, R13
	SHRQ $63, BX
	MOVL BX, R8
	ADDQ $64, AX
	JMP  block

stop:
	BSFQ R10, CX
	ADDQ CX, AX
	LEAQ -1(R10), DX
	XORQ R10, DX               // the places up to the stop
	ANDQ DX, BX
	ORQ  BX, R13
	SHRQ CX, R12
	ANDL $1, R12
	MOVL R12, R8

nearEnd:
	VZEROUPPER
	SUBQ  R8, AX               // back to the backslash, if this is inside an escape

done:
	MOVQ  AX, next+32(FP)
	TESTQ R13, R13
	SETNE escaped+40(FP)
	RET

// func unescapeBlocks(dst, body []byte, unescaped *[256]byte) (written, read int)
TEXT ·unescapeBlocks(SB), NOSPLIT, $0-72
	MOVQ  dst_base+0(FP), DI
	MOVQ  body_base+24(FP), SI
	MOVQ  body_len+32(FP), R11
	MOVQ  unescaped+48(FP), R13
	SUBQ  $34, R11             // a round looks at half a block and the two bytes after it
	XORL  AX, AX               // read
	CMPB  ·hasAVX2(SB), $0
	JEQ   done
	VPBROADCASTD backslashes<>(SB), Y9

	// Each round copies half a block, and goes on after its first escape or, without one, after all of it.
round:
	CMPQ    AX, R11
	JGT     stop
	VMOVDQU (SI)(AX*1), Y0
	VMOVDQU Y0, (DI)
	VPCMPEQB  Y0, Y9, Y0
	VPMOVMSKB Y0, CX
	XORL    R10, R10
	TESTL   CX, CX
	SETNE   R10                // 1 if there is an escape
	BTSQ    $32, CX
	BSFQ    CX, CX
	ADDQ    CX, AX
	ADDQ    CX, DI
	MOVBLZX 1(SI)(AX*1), DX
	MOVBLZX (R13)(DX*1), DX
	CMPL    DX, R10
	JCS     stop               // an escape that is not in the table
	MOVB    DX, (DI)
	LEAQ    (AX)(R10*2), AX
	ADDQ    R10, DI
	JMP     round

stop:
	VZEROUPPER

done:
	SUBQ dst_base+0(FP), DI
	MOVQ DI, written+56(FP)
	MOVQ AX, read+64(FP)
	RET
