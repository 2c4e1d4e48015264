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

// Each character that may follow a backslash, at the place that its lowest six bits give. No other place holds a byte that leads to it.
DATA  followers<>+0(SB)/1, $1
DATA  followers<>+28(SB)/1, $0x5c
DATA  followers<>+34(SB)/1, $0x22
DATA  followers<>+46(SB)/1, $0x6e
DATA  followers<>+50(SB)/1, $0x72
DATA  followers<>+52(SB)/1, $0x74
GLOBL followers<>(SB), RODATA|NOPTR, $64

// OPENERS takes a block's backslashes in R9, and in R8 a 1 if the block before ended with one that opens an escape.
// It leaves those that open one in BX, and the escaped characters in R12. In a run every other backslash opens an
// escape. Adding a run's first bit to it clears it, which tells the runs that start at even places from the others.
#define OPENERS \
	MOVQ R8, BX \
	NOTQ BX \
	ANDQ BX, R9 \
	LEAQ (R9)(R9*1), BX \
	NOTQ BX \
	ANDQ R9, BX \
	MOVQ $0x5555555555555555, R12 \
	ANDQ R12, BX \
	ADDQ R9, BX \
	XORQ R12, BX \
	ANDQ R9, BX \
	LEAQ (R8)(BX*2), R12

// STOPS leaves in R10 the escaped characters that were not in it, and the unescaped ones that are in R11.
#define STOPS \
	NOTQ R10 \
	XORQ R11, R10 \
	ANDQ R12, R10 \
	XORQ R11, R10

// func skipBlocks(src []byte, i int) (next int, escaped bool)
TEXT ·skipBlocks(SB), NOSPLIT, $0-41
	MOVQ  src_base+0(FP), SI
	MOVQ  src_len+8(FP), DI
	MOVQ  i+24(FP), AX
	SUBQ  $64, DI              // where the last wide block starts
	XORL  R8, R8               // 1 if the block before ended with the backslash of an escape
	XORL  R13, R13             // not 0 once an escape has been passed
	CMPB  ·hasWideBlocks(SB), $0
	JEQ   narrow
	VPBROADCASTD quotes<>(SB), Z16
	VPBROADCASTD backslashes<>(SB), Z17
	VPBROADCASTD lastControls<>(SB), Z18

wideBlock:
	CMPQ     AX, DI
	JGT      narrow
	PREFETCHT0 4096(SI)(AX*1)  // the processor does not do so across the pages of a mapped file
	VMOVDQU8 (SI)(AX*1), Z20
	VPCMPEQB Z20, Z17, K1
	KMOVQ    K1, R9            // backslashes
	VPERMB   followers<>(SB), Z20, Z21
	VPCMPEQB Z20, Z21, K1
	KMOVQ    K1, R10           // what may follow a backslash
	VPCMPEQB Z20, Z16, K1
	VPCMPUB  $2, Z18, Z20, K2
	KORQ     K1, K2, K1
	KMOVQ    K1, R11           // quotes and control characters
	OPENERS
	STOPS
	JNZ      stop
	ORQ      BX, R13
	SHRQ     $63, BX
	MOVL     BX, R8
	ADDQ     $64, AX
	JMP      wideBlock

narrow:
	ADDQ  $32, DI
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

	OPENERS
	STOPS
	TESTL R10, R10             // the block has only 32 places
	JNZ   stop
	ORQ   BX, R13
	SHRQ  $32, R12
	MOVL  R12, R8
	ADDQ  $32, AX
	JMP   block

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
	SUBQ  R8, AX               // back to the backslash, if this is inside an escape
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
	SUBQ  $64, R11             // where the last wide block starts
	XORL  AX, AX               // read
	XORL  R8, R8
	CMPB  ·hasWideBlocks(SB), $0
	JEQ   narrow
	VPBROADCASTD backslashes<>(SB), Z17
	VMOVDQU8     (R13), Z18

	// Each escaped character is looked up, and the backslashes before them are squeezed out.
wideBlock:
	CMPQ          AX, R11
	JGT           narrow
	VMOVDQU8      (SI)(AX*1), Z20
	VPCMPEQB      Z20, Z17, K1
	KMOVQ         K1, R9
	OPENERS
	KMOVQ         R12, K1
	VPERMI2B      64(R13), Z18, K1, Z20
	VPTESTNMB     Z20, Z20, K1
	KORTESTQ      K1, K1
	JNZ           narrow       // an escape that is not in the table
	MOVQ          BX, R8
	SHRQ          $63, R8
	NOTQ          BX
	KMOVQ         BX, K1
	VPCOMPRESSB   Z20, K1, Z20
	VMOVDQU8      Z20, (DI)
	POPCNTQ       BX, BX
	ADDQ          BX, DI
	ADDQ          $64, AX
	JMP           wideBlock

narrow:
	SUBQ  R8, AX               // back to the backslash, if this is inside an escape
	ADDQ  $30, R11             // a round looks at a block and the two bytes after it
	MOVOU backslashes<>(SB), X9

	// Each round copies a block, and goes on after its first escape or, without one, after all of it.
round:
	CMPQ    AX, R11
	JGT     done
	MOVOU   (SI)(AX*1), X2
	MOVOU   16(SI)(AX*1), X3
	MOVOU   X2, (DI)
	MOVOU   X3, 16(DI)
	PCMPEQB X9, X2
	PCMPEQB X9, X3
	MASK(CX)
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
	JCS     done               // an escape that is not in the table
	MOVB    DX, (DI)
	LEAQ    (AX)(R10*2), AX
	ADDQ    R10, DI
	JMP     round

done:
	SUBQ dst_base+0(FP), DI
	MOVQ DI, written+56(FP)
	MOVQ AX, read+64(FP)
	RET
