package io.replan.local;

import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.MavenSystemHome;
import org.apache.maven.settings.building.DefaultSettingsBuilderFactory;
import org.apache.maven.settings.building.DefaultSettingsBuildingRequest;
import org.apache.maven.settings.building.SettingsBuildingException;

/** Reads {@code <offline>}, the one part of settings.xml that MIMA leaves out of its session. */
final class MavenSettings {
  private MavenSettings() {}

  static boolean offline(Context context) throws SettingsBuildingException {
    DefaultSettingsBuildingRequest request = new DefaultSettingsBuildingRequest();
    request.setSystemProperties(System.getProperties());
    request.setUserSettingsFile(context.mavenUserHome().settingsXml().toFile());
    MavenSystemHome installation = context.mavenSystemHome();
    if (installation != null) {
      request.setGlobalSettingsFile(installation.settingsXml().toFile());
    }
    return new DefaultSettingsBuilderFactory()
        .newInstance()
        .build(request)
        .getEffectiveSettings()
        .isOffline();
  }
}
