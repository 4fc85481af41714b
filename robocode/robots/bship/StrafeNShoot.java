package bship;

import java.awt.geom.Point2D;
import robocode.AdvancedRobot;
import robocode.HitByBulletEvent;
import robocode.HitRobotEvent;
import robocode.ScannedRobotEvent;
import robocode.util.Utils;

/** Drives from corner to corner with its gun on the centre, and fires at whatever it meets. */
public class StrafeNShoot extends AdvancedRobot {
    /** From the walls to the robot's centre when it turns. Its half width is 18. */
    private static final double MARGIN = 20;
    private static final double SIGHTING_POWER = 2;
    private static final double REPRISAL_POWER = 3;
    /** The gun counts as aimed within this angle, in radians. */
    private static final double AIMED = Math.toRadians(5);

    /** The heading on which the enemy was last met. */
    private double enemyHeading;
    /** The power of the shot that waits for the gun to come round, or 0 if none does. */
    private double power;

    @Override
    public void run() {
        setAdjustGunForRobotTurn(true);
        double right = getBattleFieldWidth() - MARGIN;
        double top = getBattleFieldHeight() - MARGIN;
        while (true) {
            driveTo(MARGIN, top);
            driveTo(right, MARGIN);
            driveTo(right, top);
            driveTo(MARGIN, MARGIN);
        }
    }

    @Override
    public void onScannedRobot(ScannedRobotEvent event) {
        engage(event.getBearingRadians(), SIGHTING_POWER);
    }

    @Override
    public void onHitByBullet(HitByBulletEvent event) {
        engage(event.getBearingRadians(), REPRISAL_POWER);
    }

    @Override
    public void onHitRobot(HitRobotEvent event) {
        engage(event.getBearingRadians(), REPRISAL_POWER);
    }

    private void engage(double bearing, double power) {
        enemyHeading = getHeadingRadians() + bearing;
        this.power = Math.max(this.power, power);
    }

    private void driveTo(double x, double y) {
        while (Point2D.distance(getX(), getY(), x, y) > 1) {
            double turn = Utils.normalRelativeAngle(headingTo(x, y) - getHeadingRadians());
            setTurnRightRadians(turn);
            // Turning at speed would swing it into the wall.
            setAhead(Math.abs(turn) < AIMED ? Point2D.distance(getX(), getY(), x, y) : 0);
            workGun();
            execute();
        }
    }

    /** The radar rides on the gun, so the robot sees only where it aims. */
    private void workGun() {
        double centre = headingTo(getBattleFieldWidth() / 2, getBattleFieldHeight() / 2);
        double heading = power > 0 ? enemyHeading : centre;
        double turn = Utils.normalRelativeAngle(heading - getGunHeadingRadians());
        setTurnGunRightRadians(turn);
        if (power > 0 && Math.abs(turn) < AIMED) {
            setFire(power);
            power = 0;
        }
    }

    /** Robocode's headings run clockwise from north. */
    private double headingTo(double x, double y) {
        return Math.atan2(x - getX(), y - getY());
    }
}
