//go:build !purego

#include "textflag.h"

#define SIXTEEN(name, eight) \
	DATA  name+0(SB)/8, $eight \
	DATA  name+8(SB)/8, $eight \
	GLOBL name(SB), RODATA|NOPTR, $16

SIXTEEN(quotes<>, 0x2222222222222222)
SIXTEEN(backslashes<>, 0x5c5c5c5c5c5c5c5c)
SIXTEEN(lastControls<>, 0x1f1f1f1f1f1f1f1f)
SIXTEEN(letterN<>, 0x6e6e6e6e6e6e6e6e)
SIXTEEN(letterR<>, 0x7272727272727272)
SIXTEEN(letterT<>, 0x7474747474747474)

// MASK gathers the comparisons in X2 and X3 into 32 bits.
#define MASK(to) \
	PMOVMSKB X2, to \
	PMOVMSKB X3, DX \
	SHLL     $16, DX \
	ORL      DX, to

// COMPARE compares the block in X0 and X1 with a character.
#define COMPARE(character, low, high) \
	MOVO    X0, low \
	MOVO    X1, high \
	PCMPEQB character, low \
	PCMPEQB character, high

#define OR_COMPARE(character) \
	COMPARE(character, X4, X5) \
	POR X4, X2 \
	POR X5, X3

// func skipBlocks(src []byte, i int) (next int, escaped bool)
TEXT ·skipBlocks(SB), NOSPLIT, $0-41
	MOVQ  src_base+0(FP), SI
	MOVQ  src_len+8(FP), DI
	MOVQ  i+24(FP), AX
	SUBQ  $32, DI              // where the last whole block starts
	XORL  R8, R8               // 1 if the block before ended with the backslash of an escape
	XORL  R13, R13             // not 0 once an escape has been passed
	MOVOU quotes<>(SB), X8
	MOVOU backslashes<>(SB), X9
	MOVOU lastControls<>(SB), X10
	MOVOU letterN<>(SB), X11
	MOVOU letterR<>(SB), X12
	MOVOU letterT<>(SB), X13

block:
	CMPQ  AX, DI
	JGT   nearEnd
	MOVOU (SI)(AX*1), X0
	MOVOU 16(SI)(AX*1), X1

	COMPARE(X9, X2, X3)
	MASK(R9)                   // backslashes
	COMPARE(X8, X6, X7)
	POR     X6, X2
	POR     X7, X3
	OR_COMPARE(X11)
	OR_COMPARE(X12)
	OR_COMPARE(X13)
	MASK(R10)                  // what may follow a backslash
	MOVO    X0, X2
	MOVO    X1, X3
	PMINUB  X10, X2
	PMINUB  X10, X3
	PCMPEQB X0, X2
	PCMPEQB X1, X3
	POR     X6, X2
	POR     X7, X3
	MASK(R11)                  // quotes and control characters

	// In a run of backslashes every other one opens an escape. Adding a run's first bit
	// to it clears it, which tells the runs that start at even places from the others.
	MOVL R8, BX
	NOTL BX
	ANDL BX, R9
	LEAL (R9)(R9*1), BX
	NOTL BX
	ANDL R9, BX
	ANDL $0x55555555, BX
	ADDL R9, BX                // now set only in the runs that start at odd places, and just after the others
	XORL $0x55555555, BX
	ANDL R9, BX                // the backslashes that open an escape
	LEAQ (R8)(BX*2), R12       // the escaped characters

	// Stop at an escaped character that is not in R10, and at an unescaped one that is in R11.
	NOTL R10
	XORL R11, R10
	ANDL R12, R10
	XORL R11, R10
	JNZ  stop
	ORL  BX, R13
	SHRQ $32, R12
	MOVL R12, R8
	ADDQ $32, AX
	JMP  block

stop:
	BSFL R10, CX
	ADDQ CX, AX
	LEAL -1(R10), DX
	XORL R10, DX               // the places up to the stop
	ANDL DX, BX
	ORL  BX, R13
	SHRL CX, R12
	ANDL $1, R12
	MOVL R12, R8

nearEnd:
	SUBQ  R8, AX               // back to the backslash, if this is inside an escape
	MOVQ  AX, next+32(FP)
	TESTL R13, R13
	SETNE escaped+40(FP)
	RET

// func unescapeBlocks(dst, body []byte, unescaped *[256]byte) (written, read int)
TEXT ·unescapeBlocks(SB), NOSPLIT, $0-72
	MOVQ  dst_base+0(FP), DI
	MOVQ  body_base+24(FP), SI
	MOVQ  body_len+32(FP), R8
	MOVQ  unescaped+48(FP), R9
	SUBQ  $34, R8              // a round looks at a block and the two bytes after it
	XORL  AX, AX               // read
	XORL  BX, BX               // written
	MOVOU backslashes<>(SB), X9

	// Each round copies a block, and goes on after its first escape or, without one, after all of it.
round:
	CMPQ    AX, R8
	JGT     done
	MOVOU   (SI)(AX*1), X2
	MOVOU   16(SI)(AX*1), X3
	MOVOU   X2, (DI)(BX*1)
	MOVOU   X3, 16(DI)(BX*1)
	PCMPEQB X9, X2
	PCMPEQB X9, X3
	MASK(CX)
	XORL    R10, R10
	TESTL   CX, CX
	SETNE   R10                // 1 if there is an escape
	BTSQ    $32, CX
	BSFQ    CX, CX
	ADDQ    CX, AX
	ADDQ    CX, BX
	MOVBLZX 1(SI)(AX*1), DX
	MOVBLZX (R9)(DX*1), DX
	CMPL    DX, R10
	JCS     done               // an escape that is not in the table
	MOVB    DX, (DI)(BX*1)
	LEAQ    (AX)(R10*2), AX
	ADDQ    R10, BX
	JMP     round

done:
	MOVQ BX, written+56(FP)
	MOVQ AX, read+64(FP)
	RET
