import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

public class Vectors {
  static final VectorSpecies<Float> CONSTANT = FloatVector.SPECIES_PREFERRED;
  static VectorSpecies<Float> variable = CONSTANT;
  static VectorOperators.Binary operator = VectorOperators.ADD;
  static Object kept;

  static float dot(VectorSpecies<Float> lanes, float[] a, float[] b) {
    FloatVector sum = FloatVector.zero(lanes);
    for (int i = 0; i < lanes.loopBound(a.length); i += lanes.length()) {
      sum = FloatVector.fromArray(lanes, a, i).fma(FloatVector.fromArray(lanes, b, i), sum);
    }
    return sum.reduceLanes(VectorOperators.ADD);
  }

  static FloatVector load(float[] a) { return FloatVector.fromArray(CONSTANT, a, 0); }

  static float constantSpecies(float[] a) { return dot(CONSTANT, a, a); }
  static void merged(float[] a, boolean more) { FloatVector v = load(a); (more ? v.add(1f) : v).intoArray(a, 0); }
  static void speciesOfVector(float[] a) { FloatVector.zero(load(a).species()).intoArray(a, 0); }
  static int onlyLength() { return variable.length(); }

  static float variableSpecies(float[] a) { return dot(variable, a, a); }
  static void variableOperator(float[] a) { load(a).lanewise(operator, load(a)).intoArray(a, 0); }
  static void onlyLoads(float[] a) { FloatVector.fromArray(variable, a, 0).intoArray(a, 1); }
  static void stored(float[] a) { kept = load(a); }
  static float copiedOut(float[] a) { return load(a).toArray()[0]; }
}
