// The JVM turns faults into NullPointerExceptions, between calls to a plug-in that uses OpenCL.
public class Faulting {
    static native void printPlatform();

    static int length(int[] array) {
        return array.length;
    }

    public static void main(String[] arguments) {
        System.load(arguments[0]);
        printPlatform();
        int caught = 0;
        for (int i = 0; i < 20000; i++) {
            try {
                length(i % 100 == 0 ? null : new int[1]);
            } catch (NullPointerException expected) {
                caught++;
            }
        }
        printPlatform();
        System.out.println(caught);
    }
}
