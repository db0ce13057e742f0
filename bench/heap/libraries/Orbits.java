import java.util.function.IntToLongFunction;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.geometry.euclidean.threed.Rotation;
import org.apache.commons.math3.geometry.euclidean.threed.RotationConvention;
import org.apache.commons.math3.geometry.euclidean.threed.Vector3D;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** Steps an orbit with Commons Math, solves a small system, and sums up the radii. */
public final class Orbits implements IntToLongFunction {
    @Override
    public long applyAsLong(int round) {
        var tilt = new Rotation(Vector3D.PLUS_I, 0.01 * (round % 50), RotationConvention.VECTOR_OPERATOR);
        var position = new Vector3D(1, 0, 0.1);
        var velocity = new Vector3D(0, 1, 0);
        var radii = new DescriptiveStatistics();
        double phase = 0;
        for (int step = 0; step < 12; step++) {
            velocity = velocity.add(position.normalize().scalarMultiply(-0.05 / position.getNormSq()));
            position = position.add(0.05, velocity);
            Vector3D seen = tilt.applyTo(position);
            radii.addValue(seen.crossProduct(velocity).getNorm());
            phase += new Complex(seen.getX(), seen.getY()).multiply(Complex.I).add(1).abs();
        }
        var inertia = MatrixUtils.createRealMatrix(tilt.getMatrix()).add(MatrixUtils.createRealIdentityMatrix(3));
        var spin = new LUDecomposition(inertia).getSolver().solve(new ArrayRealVector(velocity.toArray()));
        return (long) (1000 * (phase + spin.getNorm() + radii.getStandardDeviation() + radii.getPercentile(90)));
    }
}
