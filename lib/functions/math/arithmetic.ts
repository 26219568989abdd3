import { orNull } from '../../errors/error.js';
import type { Kernel } from '../../tree/kernels.js';
import { isIntegral } from '../../types/traits.js';
import { BIGINT, DOUBLE } from '../../types/types.js';
import { type CastKernel, tryCastKernel } from '../../values/cast/index.js';
import type { Present } from '../../values/value.js';
import { timeArithmetic } from '../datetime/arithmetic.js';
import {
  type CallSite,
  type Definition,
  mismatch,
  type ScalarBinding,
  type Signature,
  scalar,
} from '../definition.js';
import { decimalWholeQuotient } from './decimal-arithmetic.js';
import { binding, decimalOperands, OPERAND, operandType } from './operands.js';
import {
  ADD,
  DIVIDE,
  MULTIPLY,
  type Operation,
  POSITIVE_REMAINDER,
  REMAINDER,
  SUBTRACT,
  wholeQuotient,
} from './operations.js';

function numeric({ double, float, integral, decimal }: Operation): Signature<ScalarBinding> {
  const bind = (call: CallSite): ScalarBinding => {
    const type = operandType(call, DOUBLE);
    if (type.kind === 'decimal') {
      const operands = decimalOperands(call, type);
      const { returns, kernel } = decimal(...operands);
      return binding(operands, returns, kernel);
    }
    if (isIntegral(type)) {
      if (integral) return binding([type, type], type, integral(type.kind));
      return binding([type, type], DOUBLE, (left, right) => double(Number(left), Number(right)));
    }
    if (type.kind === 'float' && float) return binding([type, type], type, float);
    return binding([DOUBLE, DOUBLE], DOUBLE, double);
  };
  return { parameters: [OPERAND, OPERAND], returns: integral ? 'the wider type' : 'DOUBLE or DECIMAL', bind };
}

const wholeDivision: Signature<ScalarBinding> = {
  parameters: [OPERAND, OPERAND],
  returns: BIGINT,
  bind(call) {
    const type = operandType(call, BIGINT);
    if (isIntegral(type)) return binding([BIGINT, BIGINT], BIGINT, wholeQuotient);
    if (type.kind !== 'decimal') throw mismatch(call, 'integers or DECIMALs');
    const operands = decimalOperands(call, type);
    return binding(operands, BIGINT, decimalWholeQuotient(...operands));
  },
};

/** The same signature, giving NULL for a row error. It casts the operands itself, since that can fail too. */
function lenient(signature: Signature<ScalarBinding>): Signature<ScalarBinding> {
  const bind = (call: CallSite): ScalarBinding => {
    const { returns, casts, kernel } = signature.bind(call) as ScalarBinding & { kernel: Kernel };
    const [castLeft, castRight] = call.types.map(
      (type, index) => tryCastKernel(type, casts?.[index] ?? type, call.settings) as CastKernel,
    );
    const compute = orNull(kernel);
    return binding([], returns, (left: Present, right: Present) => {
      const a = castLeft(left);
      const b = castRight(right);
      return a === null || b === null ? null : compute(a, b);
    });
  };
  return { ...signature, bind };
}

const sums = [numeric(ADD), ...timeArithmetic['+']];
const differences = [numeric(SUBTRACT), ...timeArithmetic['-']];
const products = [numeric(MULTIPLY), ...timeArithmetic['*']];
const quotients = [numeric(DIVIDE), ...timeArithmetic['/']];
const remainders = [numeric(REMAINDER)];

export const arithmeticFunctions: readonly Definition[] = [
  scalar({
    name: '+',
    parameters: ['left', 'right'],
    summary: 'The sum. One that does not fit its type is an error.',
    examples: [['1.50 + 2', '3.50']],
    signatures: sums,
  }),
  scalar({
    name: '-',
    parameters: ['left', 'right'],
    summary: 'The difference. One that does not fit its type is an error.',
    examples: [['2 - 5', '-3']],
    signatures: differences,
  }),
  scalar({
    name: '*',
    parameters: ['left', 'right'],
    summary: 'The product. One that does not fit its type is an error.',
    examples: [['1.5 * 1.5', '2.25']],
    signatures: products,
  }),
  scalar({
    name: '/',
    parameters: ['dividend', 'divisor'],
    summary: 'The quotient, with its fraction even for integers. Dividing by zero is an error.',
    examples: [['7 / 2', '3.5']],
    signatures: quotients,
  }),
  scalar({
    name: 'div',
    parameters: ['dividend', 'divisor'],
    summary: 'The whole part of the quotient.',
    examples: [['-7 div 2', '-3']],
    signatures: [wholeDivision, ...timeArithmetic.div],
  }),
  scalar({
    name: '%',
    aliases: ['mod'],
    parameters: ['dividend', 'divisor'],
    summary: 'The remainder, which has the sign of the dividend.',
    examples: [['-7 % 3', '-1']],
    signatures: remainders,
  }),
  scalar({
    name: 'pmod',
    parameters: ['dividend', 'divisor'],
    summary: 'The remainder, which for a positive divisor is never negative.',
    examples: [['pmod(-7, 3)', '2']],
    signatures: [numeric(POSITIVE_REMAINDER)],
  }),
  scalar({
    name: 'try_add',
    parameters: ['left', 'right'],
    summary: 'The sum, or NULL where it does not fit its type.',
    examples: [['try_add(2147483647, 1)', 'null']],
    signatures: sums.map(lenient),
  }),
  scalar({
    name: 'try_subtract',
    parameters: ['left', 'right'],
    summary: 'The difference, or NULL where it does not fit its type.',
    examples: [['try_subtract(-2147483648, 1)', 'null']],
    signatures: differences.map(lenient),
  }),
  scalar({
    name: 'try_multiply',
    parameters: ['left', 'right'],
    summary: 'The product, or NULL where it does not fit its type.',
    examples: [['try_multiply(65536, 65536)', 'null']],
    signatures: products.map(lenient),
  }),
  scalar({
    name: 'try_divide',
    parameters: ['dividend', 'divisor'],
    summary: 'The quotient, or NULL where the divisor is zero or the result does not fit its type.',
    examples: [['try_divide(1, 0)', 'null']],
    signatures: quotients.map(lenient),
  }),
  scalar({
    name: 'try_mod',
    parameters: ['dividend', 'divisor'],
    summary: 'The remainder, or NULL where the divisor is zero.',
    examples: [['try_mod(7, 0)', 'null']],
    signatures: remainders.map(lenient),
  }),
];
